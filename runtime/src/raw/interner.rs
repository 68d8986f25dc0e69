//! A set of permanent values that can be searched without a lock.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use super::{Table, TableKey};
use crate::sync::{leak, rarely};

/// In each call, `name` is what the value is hashed by, and `is_match` recognizes it.
pub(crate) struct Interner<T: 'static>(Table<&'static T>);

impl<T: Sync> Interner<T> {
    pub const fn new() -> Self {
        Self(Table::new())
    }

    /// Like [`Self::get`], but may miss a value that is there.
    #[inline]
    pub fn peek(&self, name: impl Hash, is_match: impl Fn(&T) -> bool) -> Option<&'static T> {
        self.0.find(key(name), is_match)
    }

    #[inline]
    pub fn get(&self, name: impl Hash, is_match: impl Fn(&T) -> bool) -> Option<&'static T> {
        self.search(name, is_match, || None)
    }

    #[inline]
    pub fn intern(
        &self,
        name: impl Hash,
        is_match: impl Fn(&T) -> bool,
        make: impl FnOnce() -> T,
    ) -> &'static T {
        self.search(name, is_match, || Some(leak(make()))).expect("a missing value is made")
    }

    #[inline]
    fn search(
        &self,
        name: impl Hash,
        is_match: impl Fn(&T) -> bool,
        missing: impl FnOnce() -> Option<&'static T>,
    ) -> Option<&'static T> {
        let key = key(name);
        self.0
            .find(key, &is_match)
            .or_else(|| rarely(move || self.0.find_locked(key, is_match, missing)))
    }
}

#[inline(always)]
fn key(name: impl Hash) -> TableKey {
    TableKey::from_hash(FixedState::default().hash_one(name))
}
