//! A selector and its caller's types, together: what the code cache is keyed by.

use std::any::TypeId;

use crate::Sel;
use crate::class::imp::Function;
use crate::class::state;
use crate::sync::{Interner, TableKey, TableKeys};
use crate::types::abi::Code;
use crate::types::shape::Shape;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    /// The id of `(A, R)`, by which a site knows that the key is for its types.
    pub types: TypeId,
    pub slot: TableKey,
    pub selector: Sel,
    pub shape: &'static Shape,
}

impl Key {
    pub fn intern(selector: Sel, types: TypeId, shape: fn() -> &'static Shape) -> &'static Self {
        static KEYS: Interner<Key> = Interner::new();
        static SLOTS: TableKeys = TableKeys::new();
        let is_match = |key: &Self| key.selector == selector && key.types == types;
        KEYS.get((selector, types), is_match).unwrap_or_else(|| {
            let shape = shape();
            // Under the lock, so that no invalidation can miss a key that is in use.
            let mut state = state::lock();
            KEYS.intern((selector, types), is_match, || {
                let slot = SLOTS.next();
                state.keys.entry(selector).or_default().push(slot);
                Self { types, slot, selector, shape }
            })
        })
    }

    /// The code of `function`, if senders of this key may jump to it with no further check.
    #[inline]
    pub fn direct_code(&self, function: &Function) -> Option<Code> {
        (function.code).filter(|_| self.shape.fits(function.shape) && !function.is_unsendable())
    }
}
