//! Searching a class and its ancestors.
//!
//! A search looks at the nearest few classes one by one, and from there goes straight to each
//! ancestor that has what it is after. A walk that finds such an ancestor leaves shortcuts to it in
//! the classes that it passed, at doubling distances. So one search from every class of a deep
//! hierarchy, in any order, takes O(n log n) steps in all, and a shallow one keeps no shortcuts.

use std::cell::RefCell;
use std::iter;

use foldhash::HashMap;

use super::method_list::Entry;
use super::state::{ClassState, State};
use crate::raw::{ClassData, Imp};
use crate::types::shape::Shape;
use crate::{Protocol, Sel};

/// How many classes a search looks at before it takes shortcuts.
const NEAR: usize = 8;

/// What a search is after.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sought {
    /// A method or hook for the selector.
    Selector(Sel),
    /// Compiled methods, which alone have guard bits.
    Declarations,
    Pointcuts,
    Protocols,
}

/// The nearest ancestor of one class, if any, that has each thing sought. They are a cache,
/// which `State::invalidate` and `State::flush` keep true.
#[derive(Default)]
pub(super) struct Shortcuts(RefCell<HashMap<Sought, Option<&'static ClassData>>>);

impl Shortcuts {
    pub fn forget(&mut self, sought: Sought) {
        self.0.get_mut().remove(&sought);
    }

    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }
}

/// The method that answers a selector, and the class that has it.
#[derive(Clone, Copy)]
pub(crate) struct FoundMethod<'a> {
    pub class: &'static ClassData,
    pub entry: &'a Entry,
    pub imp: &'a Imp,
}

impl State {
    /// `class` and its ancestors, nearest first, less distant ones that lack what is `sought`.
    pub fn search_path(
        &self,
        class: &'static ClassData,
        sought: Sought,
    ) -> impl Iterator<Item = &'static ClassData> {
        let (mut next, mut steps) = (Some(class), 0);
        iter::from_fn(move || {
            steps += 1;
            let class = next.take()?;
            let class = if steps <= NEAR { class } else { self.nearest_with(class, sought)? };
            next = class.superclass();
            Some(class)
        })
    }

    fn nearest_with(
        &self,
        start: &'static ClassData,
        sought: Sought,
    ) -> Option<&'static ClassData> {
        if matches!(sought, Sought::Selector(selector) if !self.usages.contains_key(&selector)) {
            return None;
        }
        let has = |own: &ClassState| match sought {
            Sought::Selector(selector) => {
                own.methods.get(selector).is_some() || own.hooks.contains_key(&selector)
            }
            Sought::Declarations => !self[own.class.plain()].blocks.is_empty(),
            Sought::Pointcuts => !own.patterns.is_empty(),
            Sought::Protocols => !own.protocols.is_empty(),
        };
        let mut passed = Vec::new();
        let nearest = start.ancestry().zip(1_usize..).find_map(|(class, distance)| {
            let own = &self[class];
            let shortcut = || own.shortcuts.0.borrow().get(&sought).copied();
            let answer = has(own).then_some(Some(class)).or_else(shortcut);
            if answer.is_none() && distance.is_power_of_two() {
                passed.push(&own.shortcuts);
            }
            answer
        });
        for shortcuts in passed {
            shortcuts.0.borrow_mut().insert(sought, nearest.flatten());
        }
        nearest.flatten()
    }

    /// The entries for `selector` in `class` and its ancestors, nearest first.
    pub fn entries(
        &self,
        class: &'static ClassData,
        selector: Sel,
    ) -> impl Iterator<Item = (&'static ClassData, &Entry)> {
        self.search_path(class, Sought::Selector(selector))
            .filter_map(move |class| Some((class, self[class].methods.get(selector)?)))
    }

    pub fn find(&self, start: &'static ClassData, selector: Sel) -> Option<FoundMethod<'_>> {
        self.entries(start, selector).find_map(|(class, entry)| {
            // A metaclass inherits from its root class, but has none of that class's fields.
            let imp = entry.imp.as_ref().filter(|imp| imp.runs_on(start))?;
            Some(FoundMethod { class, entry, imp })
        })
    }

    /// The shape that senders of `selector` to this class expect, if any is on record.
    pub fn expected_shape(
        &self,
        class: &'static ClassData,
        selector: Sel,
    ) -> Option<&'static Shape> {
        self.entries(class, selector).find_map(|(_, entry)| entry.shape)
    }

    /// The protocols that `class` and its ancestors have adopted.
    pub fn adopted(&self, class: &'static ClassData) -> impl Iterator<Item = Protocol> {
        let classes = self.search_path(class.plain(), Sought::Protocols);
        classes.flat_map(|class| &self[class].protocols).copied()
    }
}
