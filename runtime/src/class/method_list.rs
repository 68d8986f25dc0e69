//! A class's own methods, sorted by selector, and the walk up the superclasses.

use std::panic::Location;

use super::block::{Block, MethodDescriptor};
use super::data::ClassData;
use super::imp::{Function, Imp};
use super::state::State;
use crate::Sel;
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

#[derive(Default)]
pub(crate) struct MethodList(Vec<Entry>);

impl MethodList {
    #[inline]
    fn search(&self, selector: Sel) -> Result<usize, usize> {
        let key = |entry: &Entry| entry.selector.key();
        // Keys rise with time, so a subclass's selectors mostly come after all of its ancestors'.
        match self.0.last().is_some_and(|last| key(last) >= selector.key()) {
            true => self.0.binary_search_by_key(&selector.key(), key),
            false => Err(self.0.len()),
        }
    }

    pub fn get(&self, selector: Sel) -> Option<&Entry> {
        self.search(selector).ok().map(|index| &self.0[index])
    }

    pub fn implements(&self, selector: Sel) -> bool {
        self.get(selector).is_some_and(|entry| entry.imp.is_some())
    }

    /// The entry for `selector`, which is made, empty, if there is none.
    pub fn entry(&mut self, selector: Sel) -> &mut Entry {
        let index = self.search(selector).unwrap_or_else(|index| {
            let entry = Entry {
                selector,
                imp: None,
                shape: None,
                changed_at: None,
                declarations: Box::default(),
            };
            self.0.insert(index, entry);
            index
        });
        &mut self.0[index]
    }

    pub fn reserve(&mut self, more: usize) {
        self.0.reserve_exact(more);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter()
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
        self.entries(start, selector).find_map(|(class, entry)| {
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
