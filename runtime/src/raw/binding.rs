//! The copy of its key that a site keeps, so that a warm send follows no pointer to it.
//!
//! # Protocol
//!
//! A site is **bound** once, to the key of the first types that are sent from it. The **binder**
//! holds the class state's lock, and stores the key's selector, then its slot, then the address that
//! stands for its types, each with release. A **sender** loads them in the opposite order, with
//! acquire. So one that finds code under the slot also has the selector, and one that recognizes the
//! types also has the slot. Until then it has a slot that no cache holds, and misses.

use crate::Sel;
use crate::sync::atomic::{AtomicUsize, Ordering};
use crate::sync::{AtomicKey, TableKey};
use crate::types::selector::AtomicSel;

pub(crate) struct Binding {
    types: AtomicUsize,
    slot: AtomicKey,
    selector: AtomicSel,
}

impl Binding {
    pub const fn new() -> Self {
        Self { types: AtomicUsize::new(0), slot: AtomicKey::new(), selector: AtomicSel::new() }
    }

    pub fn bind(&self, types: usize, slot: TableKey, selector: Sel) {
        self.selector.set(selector);
        self.slot.set(slot);
        self.types.store(types, Ordering::Release);
    }

    #[inline(always)]
    pub fn has_types(&self, types: usize) -> bool {
        self.types.load(Ordering::Acquire) == types
    }

    #[inline(always)]
    pub fn slot_and_selector(&self) -> (TableKey, Sel) {
        (self.slot.get(), self.selector.get())
    }
}
