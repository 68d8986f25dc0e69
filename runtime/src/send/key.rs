//! A selector and its caller's types, together: what the code cache is keyed by.

use crate::class::state;
use crate::raw::{Code, Function};
use crate::sync::{Interner, TableKey, TableKeys};
use crate::types::shape::Shape;
use crate::{Object, Sel};

/// `Shape::of::<A, R>`. Its address stands for those types: one comparison, where a `TypeId` takes
/// two. Different addresses may give the same shape, but one address can only ever give one.
pub(crate) type ShapeFn = fn() -> &'static Shape;

#[derive(Debug)]
pub(crate) struct Key {
    /// The same for all keys with this selector and shape.
    pub slot: TableKey,
    pub selector: Sel,
    pub shape: &'static Shape,
    pub made_from: ShapeFn,
}

pub(crate) static SLOTS: TableKeys = TableKeys::new();

impl Key {
    /// Calls `if_new` before it makes a key.
    pub fn intern(selector: Sel, made_from: ShapeFn, if_new: fn()) -> &'static Self {
        static KEYS: Interner<Key> = Interner::new();
        static SHARED: Interner<(Sel, &Shape, TableKey)> = Interner::new();
        let is_match = |key: &Self| key.selector == selector && key.is_from(made_from);
        KEYS.get((selector, made_from), is_match).unwrap_or_else(|| {
            if_new();
            let shape = made_from();
            // Under the lock, so that no invalidation can miss a slot that is in use.
            let mut state = state::lock();
            let &(_, _, slot) = SHARED.intern(
                (selector, std::ptr::from_ref(shape)),
                |own| own.0 == selector && own.1.is(shape),
                || {
                    let slot = SLOTS.next();
                    state.add_key(selector, slot);
                    (selector, shape, slot)
                },
            );
            KEYS.intern((selector, made_from), is_match, || Self {
                slot,
                selector,
                shape,
                made_from,
            })
        })
    }

    fn is_from(&self, shape: ShapeFn) -> bool {
        std::ptr::fn_addr_eq(self.made_from, shape)
    }

    /// The code of `function`, if senders of this key may jump to it with no further check.
    #[inline]
    pub fn direct_code(&self, function: &Function) -> Option<Code> {
        (function.code).filter(|_| self.shape.fits(function.shape) && !function.is_unsendable)
    }

    /// The code of an unsendable method, which no cache can hold because each call must check the
    /// thread.
    pub fn confined_code(&self, function: &Function, object: &Object) -> Option<Code> {
        function.code.filter(|_| function.shape.is(self.shape) && function.suits(object))
    }
}
