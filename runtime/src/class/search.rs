//! Searching a class and its ancestors.
//!
//! Each class knows its nearest ancestor with compiled methods, with pointcuts and with protocols,
//! so a search for those passes no other class.
//!
//! Selectors are too many for that. A search for one looks at the nearest few classes one by one,
//! and from there goes straight to each ancestor that has the selector. A walk that finds such an
//! ancestor leaves shortcuts to it in the classes that it passed, at doubling distances. So one
//! search from every class of a deep hierarchy, in any order, takes O(n log n) steps in all, and a
//! shallow hierarchy keeps no shortcuts.

use std::cell::RefCell;
use std::{array, iter};

use foldhash::HashMap;

use super::method_list::Entry;
use super::state::State;
use crate::raw::shape::Shape;
use crate::raw::{ClassData, Imp, MethodDescriptor};
use crate::{Protocol, Sel};

/// How many classes a search for a selector looks at before it takes shortcuts.
const NEAR: usize = 8;

/// Something that few classes have.
#[derive(Clone, Copy)]
pub(crate) enum Sought {
    /// Compiled methods, which alone have guard bits.
    Declarations,
    Pointcuts,
    Protocols,
}

/// The nearest of one class and its ancestors, if any, that has each thing.
#[derive(Default)]
pub(super) struct Shortcuts {
    /// Indexed by [`Sought`].
    sought: [Option<&'static ClassData>; 3],
    /// Filled by searches, and emptied by `State::invalidate` and `State::flush`.
    pub selectors: RefCell<HashMap<Sel, Option<&'static ClassData>>>,
}

/// The method that answers a selector, and the class that has it.
#[derive(Clone, Copy)]
pub(crate) struct FoundMethod<'a> {
    pub class: &'static ClassData,
    pub entry: &'a Entry,
    pub imp: &'a Imp,
}

impl State {
    /// Works out the shortcuts of `class`, except by selector, once its superclass's are known.
    pub(super) fn update_shortcuts(&mut self, class: &'static ClassData) {
        let declares = !self[class.plain()].blocks.is_empty();
        let has = [declares, !self[class].patterns.is_empty(), !self[class].protocols.is_empty()];
        self[class].shortcuts.sought = array::from_fn(|sought| match has[sought] {
            true => Some(class),
            false => self[class.superclass()?].shortcuts.sought[sought],
        });
    }

    /// Those of `class` and its ancestors that have what is `sought`, nearest first.
    #[inline]
    pub fn classes_with(
        &self,
        class: &'static ClassData,
        sought: Sought,
    ) -> impl Iterator<Item = &'static ClassData> {
        let nearest = move |class: &ClassData| self[class].shortcuts.sought[sought as usize];
        iter::successors(nearest(class), move |class| nearest(class.superclass()?))
    }

    /// `class` and its ancestors, nearest first, less distant ones that have no method or hook for
    /// `selector`.
    #[inline]
    pub fn search_path(
        &self,
        class: &'static ClassData,
        selector: Sel,
    ) -> impl Iterator<Item = &'static ClassData> {
        let (mut next, mut steps) = (Some(class), 0);
        iter::from_fn(move || {
            steps += 1;
            let class = next.take()?;
            let class = if steps <= NEAR { class } else { self.nearest_with(class, selector)? };
            next = class.superclass();
            Some(class)
        })
    }

    /// The nearest of `start` and its ancestors that has a method or hook for `selector`.
    #[cold]
    fn nearest_with(&self, start: &'static ClassData, selector: Sel) -> Option<&'static ClassData> {
        if !self.usage(selector).is_defined {
            return None;
        }
        let mut passed = Vec::new();
        let nearest = start.ancestry().zip(1_usize..).find_map(|(class, distance)| {
            let own = &self[class];
            let has_it = own.methods.get(selector).is_some() || own.hooks.contains_key(&selector);
            let shortcut = || own.shortcuts.selectors.borrow().get(&selector).copied();
            let answer = has_it.then_some(Some(class)).or_else(shortcut);
            if answer.is_none() && distance.is_power_of_two() {
                passed.push(&own.shortcuts.selectors);
            }
            answer
        });
        for shortcuts in passed {
            shortcuts.borrow_mut().insert(selector, nearest.flatten());
        }
        nearest.flatten()
    }

    /// The entries for `selector` in `class` and its ancestors, nearest first.
    pub fn entries(
        &self,
        class: &'static ClassData,
        selector: Sel,
    ) -> impl Iterator<Item = (&'static ClassData, &Entry)> {
        self.search_path(class, selector)
            .filter_map(move |class| Some((class, self[class].methods.get(selector)?)))
    }

    /// The method that an instance of `start` runs for `selector`, before any resolver is asked.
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

    /// The nearest compiled declaration of `selector`, in the class or else in one of its protocols.
    pub fn declaration(
        &self,
        class: &'static ClassData,
        selector: Sel,
    ) -> Option<&'static MethodDescriptor> {
        let own = self.entries(class, selector).find_map(|(_, entry)| entry.declarations.last());
        let in_protocol = |protocol: Protocol| protocol.method(selector, class.is_meta());
        own.map(|own| own.method)
            .or_else(|| Some(&self.adopted(class).find_map(in_protocol)?.method))
    }

    /// The protocols that `class` and its ancestors have adopted.
    pub fn adopted(&self, class: &'static ClassData) -> impl Iterator<Item = Protocol> {
        let classes = self.classes_with(class.plain(), Sought::Protocols);
        classes.flat_map(|class| &self[class].protocols).copied()
    }
}
