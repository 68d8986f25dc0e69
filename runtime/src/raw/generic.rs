//! What stands in for a `static` in a generic class or protocol, where all instantiations would
//! share one.

#![allow(missing_docs, reason = "public only for the macros")]

use std::any::TypeId;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::{AtomicRef, ClassSpec, ClassType, Interner};
use crate::class::block::Block;

/// What `#[objc_class]` says about each instantiation of a generic class. Safety rests on none of it.
pub trait GenericClass: ClassType {
    const SPEC: ClassSpec<Self>;

    /// The generic blocks that `SPEC` does not have, which the linker cannot list.
    fn extensions() -> Vec<&'static Block>;
}

/// Tells one place in an expansion from another, as a type.
pub(crate) struct Place<Owner: ?Sized, const NAME: u64>(Owner);

const SLOTS: usize = 1024;

/// One permanent value for each type.
pub(crate) struct PerType<V: 'static> {
    /// The first entry to hash to each slot. An optimized build knows a type's slot at compile time.
    slots: [AtomicRef<(TypeId, V)>; SLOTS],
    all: Interner<(TypeId, V)>,
}

impl<V: Sync> PerType<V> {
    pub const fn new() -> Self {
        Self { slots: [const { AtomicRef::new(None) }; SLOTS], all: Interner::new() }
    }

    #[inline(always)]
    fn slot(&self, id: TypeId) -> &AtomicRef<(TypeId, V)> {
        &self.slots[FixedState::default().hash_one(id) as usize % SLOTS]
    }

    /// The value of `K`, if it has one that takes no search to find.
    #[inline(always)]
    pub fn peek<K: ?Sized + 'static>(&self) -> Option<&'static V> {
        let id = TypeId::of::<K>();
        self.slot(id).get().filter(|entry| entry.0 == id).map(|entry| &entry.1)
    }

    /// The value of `K`. Racing threads may each call `make`, and all get the same one's value.
    #[inline(always)]
    pub fn get<K: ?Sized + 'static>(&self, make: impl FnOnce() -> V) -> &'static V {
        self.peek::<K>().unwrap_or_else(|| self.find(TypeId::of::<K>(), make))
    }

    /// The value of `K` that `make` gives for `selector`. Without plugins there is one for each `K`, but
    /// a method's next build may have the same types and another selector.
    #[inline(always)]
    pub fn get_for<K: ?Sized + 'static>(
        &self,
        selector: &'static str,
        selector_of: fn(&V) -> &str,
        make: impl Fn(&'static str) -> V,
    ) -> &'static V {
        let first = self.get::<K>(|| make(selector));
        if !cfg!(feature = "plugins") || selector_of(first) == selector {
            return first;
        }
        let id = TypeId::of::<K>();
        let is_match = |entry: &(TypeId, V)| entry.0 == id && selector_of(&entry.1) == selector;
        &self.all.intern((id, selector), is_match, || (id, make(selector))).1
    }

    #[cold]
    #[inline(never)]
    fn find(&self, id: TypeId, make: impl FnOnce() -> V) -> &'static V {
        let is_match = |entry: &(TypeId, V)| entry.0 == id;
        let entry = self.all.get(id, is_match).unwrap_or_else(|| {
            // `make` may be any crate's code, so it does not run under the interner's lock.
            let value = make();
            self.all.intern(id, is_match, || (id, value))
        });
        if self.slot(id).get().is_none() {
            self.slot(id).set(Some(entry));
        }
        &entry.1
    }
}
