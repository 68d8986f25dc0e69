//! What stands in for a `static` in a generic class or protocol, where all instantiations would
//! share one.

#![allow(missing_docs, reason = "public only for the macros")]

use std::any::TypeId;
use std::hash::BuildHasher;
use std::sync::OnceLock;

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
    all: Interner<(Key, OnceLock<(TypeId, V)>)>,
}

/// A type, and the selector of any value but its first.
type Key = (TypeId, Option<&'static str>);

impl<V: Send + Sync> PerType<V> {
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

    /// The value of `K`. Of racing threads only one calls `make`, since a value may own permanent data.
    #[inline(always)]
    pub fn get<K: ?Sized + 'static>(&self, make: impl FnOnce() -> V) -> &'static V {
        self.peek::<K>().unwrap_or_else(|| self.find(TypeId::of::<K>(), None, make))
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
        self.find(TypeId::of::<K>(), Some(selector), || make(selector))
    }

    #[cold]
    #[inline(never)]
    fn find(
        &self,
        id: TypeId,
        selector: Option<&'static str>,
        make: impl FnOnce() -> V,
    ) -> &'static V {
        let key = (id, selector);
        let (_, cell) = self.all.intern(key, |own| own.0 == key, || (key, OnceLock::new()));
        // `make` may be any crate's code, so it does not run under the interner's lock.
        let entry = cell.get_or_init(|| (id, make()));
        if self.slot(id).get().is_none() {
            self.slot(id).set(Some(entry));
        }
        &entry.1
    }
}
