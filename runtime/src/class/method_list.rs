//! A class's own methods, by selector.

use std::panic::Location;

use foldhash::HashMap;

use super::block::Block;
use crate::Sel;
use crate::raw::{Function, Imp, MethodDescriptor};
use crate::types::shape::Shape;

/// A method as one compiled block gave it.
#[derive(Clone, Copy)]
pub(crate) struct Declaration {
    pub method: &'static MethodDescriptor,
    pub block: &'static Block,
    pub function: Option<&'static Function>,
}

/// All that one class has for one selector.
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
    /// The declaration that gives the entry its first `imp`: the highest that has a body.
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
pub(crate) struct MethodList(HashMap<Sel, Entry>);

impl MethodList {
    #[inline]
    pub fn get(&self, selector: Sel) -> Option<&Entry> {
        self.0.get(&selector)
    }

    pub fn implements(&self, selector: Sel) -> bool {
        self.get(selector).is_some_and(|entry| entry.imp.is_some())
    }

    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    /// The entry for `selector`, which is made, empty, if there is none. No entry is ever removed.
    pub fn entry(&mut self, selector: Sel) -> &mut Entry {
        self.0.entry(selector).or_insert_with(|| {
            let declarations = Box::default();
            Entry { selector, imp: None, shape: None, changed_at: None, declarations }
        })
    }

    /// The entries, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.0.values()
    }
}
