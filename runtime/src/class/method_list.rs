//! A class's own methods, by selector.

use std::ops::Deref;
use std::panic::Location;

use super::block::Block;
use crate::Sel;
use crate::raw::shape::Shape;
use crate::raw::{Function, Imp, MethodDescriptor};

/// A method as one compiled block gave it.
#[derive(Clone, Copy)]
pub(crate) struct Declaration {
    pub method: &'static MethodDescriptor,
    pub block: &'static Block,
    pub function: Option<&'static Function>,
}

/// The declarations of one selector in one class, in rising precedence.
#[derive(Default)]
#[expect(clippy::box_collection, reason = "a method added at run time has none, and pays one word")]
pub(crate) struct Declarations(Option<Box<Vec<Declaration>>>);

impl Declarations {
    /// Puts `new` in its place, and returns those that outrank it.
    pub fn insert(&mut self, new: Declaration) -> &[Declaration] {
        let all = self.0.get_or_insert_default();
        let index = all.partition_point(|old| old.block.precedence() <= new.block.precedence());
        // Nearly every selector has just one.
        all.reserve_exact(1);
        all.insert(index, new);
        &all[index + 1..]
    }

    #[cfg(feature = "plugins")]
    pub fn remove(&mut self, is_match: impl Fn(&Declaration) -> bool) -> Option<Declaration> {
        let all = self.0.as_mut()?;
        Some(all.remove(all.iter().position(is_match)?))
    }
}

impl Deref for Declarations {
    type Target = [Declaration];

    fn deref(&self) -> &[Declaration] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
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
    pub declarations: Declarations,
}

impl Entry {
    /// The declarations that have a body, in falling precedence.
    pub fn bodies(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().rev().filter(|declaration| declaration.function.is_some())
    }

    /// The declaration that gives the entry its first `imp`.
    pub fn winner(&self) -> Option<&Declaration> {
        self.bodies().next()
    }

    pub fn declared_imp(&self) -> Option<Imp> {
        self.winner()?.function.map(Imp::permanent)
    }

    pub fn is_as_declared(&self) -> bool {
        self.imp == self.declared_imp()
    }
}

/// A hash table that keeps its entries apart from its buckets. In a `HashMap` each vacant bucket is
/// as large as an entry, which would double the size of a class.
#[derive(Default)]
pub(crate) struct MethodList {
    entries: Vec<Entry>,
    /// Positions in `entries`. At least half of the buckets are [`VACANT`].
    buckets: Box<[u32]>,
}

const VACANT: u32 = u32::MAX;

impl MethodList {
    #[inline]
    fn position(&self, selector: Sel) -> Option<usize> {
        for bucket in selector.key().path(self.buckets.len().max(1)) {
            let position = *self.buckets.get(bucket)? as usize;
            if self.entries.get(position)?.selector == selector {
                return Some(position);
            }
        }
        None
    }

    #[inline]
    pub fn get(&self, selector: Sel) -> Option<&Entry> {
        self.entries.get(self.position(selector)?)
    }

    pub fn implements(&self, selector: Sel) -> bool {
        self.get(selector).is_some_and(|entry| entry.imp.is_some())
    }

    pub fn reserve(&mut self, more: usize) {
        self.entries.reserve(more);
        let needed = 2 * (self.entries.len() + more);
        if needed > self.buckets.len() {
            self.buckets = vec![VACANT; needed.next_power_of_two()].into();
            (0..self.entries.len()).for_each(|position| self.fill_bucket(position));
        }
    }

    fn fill_bucket(&mut self, position: usize) {
        let mut path = self.entries[position].selector.key().path(self.buckets.len());
        let bucket = path.find(|&own| self.buckets[own] == VACANT).expect("a path has no end");
        self.buckets[bucket] = position.try_into().expect("a class has fewer than 2^32 methods");
    }

    /// The entry for `selector`, which is made, empty, if there is none. No entry is ever removed.
    pub fn entry(&mut self, selector: Sel) -> &mut Entry {
        let position = self.position(selector).unwrap_or_else(|| {
            let (position, declarations) = (self.entries.len(), Declarations::default());
            self.reserve(1);
            let entry = Entry { selector, imp: None, shape: None, changed_at: None, declarations };
            self.entries.push(entry);
            self.fill_bucket(position);
            position
        });
        &mut self.entries[position]
    }

    /// The entries, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }
}
