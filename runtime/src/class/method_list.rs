//! A class's own methods, sorted by selector, and the walk up the superclasses.

use std::panic::Location;

use super::block::Block;
use super::state::State;
use crate::Sel;
use crate::raw::{ClassData, Function, Imp, MethodDescriptor};
use crate::sync::TableKey;
use crate::types::shape::Shape;

/// A method as one compiled block gave it.
#[derive(Clone, Copy)]
pub(crate) struct Declaration {
    pub method: &'static MethodDescriptor,
    pub block: &'static Block,
    pub function: Option<&'static Function>,
}

pub(crate) struct Entry {
    pub selector: Sel,
    /// Absent if the method is only declared, or has been removed.
    pub imp: Option<Imp>,
    /// What callers expect, which an implementation must fit.
    pub shape: Option<&'static Shape>,
    /// Where `imp` was installed, unless a declaration gave it.
    pub changed_at: Option<&'static Location<'static>>,
    /// In rising precedence.
    pub declarations: Box<[Declaration]>,
}

impl Entry {
    #[inline]
    fn key(&self) -> TableKey {
        self.selector.key()
    }

    /// The declaration whose body the entry starts with.
    pub fn winner(&self) -> Option<&Declaration> {
        self.declarations.iter().rfind(|own| own.function.is_some())
    }

    pub fn declared_imp(&self) -> Option<Imp> {
        self.winner()?.function.map(Imp::permanent)
    }

    pub fn is_as_declared(&self) -> bool {
        self.imp == self.declared_imp()
    }
}

/// Two lists, each sorted by selector key. An entry that belongs in the middle of the long one
/// waits in the short one, so that adding methods in any order stays far from quadratic.
#[derive(Default)]
pub(crate) struct MethodList {
    long: Vec<Entry>,
    short: Vec<Entry>,
}

#[inline(always)]
fn search(list: &[Entry], selector: Sel) -> Result<usize, usize> {
    // Keys rise with time, so a subclass's selectors mostly come after all of its ancestors'.
    match list.last().is_some_and(|last| last.key() >= selector.key()) {
        true => list.binary_search_by_key(&selector.key(), Entry::key),
        false => Err(list.len()),
    }
}

impl MethodList {
    #[inline]
    pub fn get(&self, selector: Sel) -> Option<&Entry> {
        match search(&self.long, selector) {
            Ok(index) => Some(&self.long[index]),
            Err(_) => Some(&self.short[search(&self.short, selector).ok()?]),
        }
    }

    pub fn implements(&self, selector: Sel) -> bool {
        self.get(selector).is_some_and(|entry| entry.imp.is_some())
    }

    /// The entry for `selector`, which is made, empty, if there is none.
    pub fn entry(&mut self, selector: Sel) -> &mut Entry {
        if self.short.len().saturating_pow(2) > 16 * self.long.len() {
            self.long.append(&mut self.short);
            self.long.sort_by_key(Entry::key);
        }
        let (list, place) = match search(&self.long, selector) {
            Ok(index) => return &mut self.long[index],
            Err(end) => match search(&self.short, selector) {
                Ok(index) => return &mut self.short[index],
                Err(_) if end == self.long.len() => (&mut self.long, end),
                Err(place) => (&mut self.short, place),
            },
        };
        let declarations = Box::default();
        list.insert(
            place,
            Entry { selector, imp: None, shape: None, changed_at: None, declarations },
        );
        &mut list[place]
    }

    pub fn reserve(&mut self, more: usize) {
        self.long.reserve_exact(more);
    }

    /// The entries, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.long.iter().chain(&self.short)
    }
}

/// A method that answers a selector.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub class: &'static ClassData,
    pub entry: &'a Entry,
    pub imp: &'a Imp,
}

impl State {
    /// The entries for `selector` in `class` and its ancestors, nearest first.
    pub fn entries(
        &self,
        class: &'static ClassData,
        selector: Sel,
    ) -> impl Iterator<Item = (&'static ClassData, &Entry)> {
        (class.ancestry())
            .filter_map(move |class| Some((class, self[class].methods.get(selector)?)))
    }

    pub fn find(&self, start: &'static ClassData, selector: Sel) -> Option<Found<'_>> {
        start.ancestry().find_map(|class| {
            let entry = self[class].methods.get(selector)?;
            // A metaclass inherits from its root class, but has none of that class's fields.
            let imp = entry.imp.as_ref().filter(|imp| imp.runs_on(start))?;
            Some(Found { class, entry, imp })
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
}
