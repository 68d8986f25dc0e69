//! The copy of its key that a site keeps, so that a warm send follows no pointer to it.
//!
//! # Protocol
//!
//! A site is **bound** once, to the key of the first types that are sent from it. The **binder**
//! holds the class state's lock, and stores the key's selector, then its cache key, then the address
//! that stands for its types, each with release. A **sender** loads them in the opposite order, with
//! acquire. So one that finds code under the cache key also has the selector, and one that recognizes
//! the types also has the cache key. Until then no cache holds the sender's key, and it misses.

use crate::Sel;
use crate::sync::atomic::{AtomicUsize, Ordering};
use crate::sync::{AtomicKey, TableKey};
use crate::types::selector::AtomicSel;

pub(crate) struct Binding {
    types: AtomicUsize,
    cache_key: AtomicKey,
    selector: AtomicSel,
}

impl Binding {
    pub const fn new() -> Self {
        Self { types: AtomicUsize::new(0), cache_key: AtomicKey::new(), selector: AtomicSel::new() }
    }

    pub fn bind(&self, types: usize, cache_key: TableKey, selector: Sel) {
        self.selector.set(selector);
        self.cache_key.set(cache_key);
        self.types.store(types, Ordering::Release);
    }

    #[inline(always)]
    pub fn has_types(&self, types: usize) -> bool {
        self.types.load(Ordering::Acquire) == types
    }

    #[inline(always)]
    pub fn cache_key_and_selector(&self) -> (TableKey, Sel) {
        (self.cache_key.get(), self.selector.get())
    }
}
