//! A selector and its caller's types, together: what the code cache is keyed by.

#![allow(unsafe_code)]

use super::receiver::{Destination, Start};
use crate::class::imp::Function;
use crate::class::state;
use crate::sync::{Interner, TableKey, TableKeys};
use crate::types::abi::{Args, Code};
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
    made_from: ShapeFn,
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
                    state.keys.entry(selector).or_default().push(slot);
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

    #[inline(always)]
    pub fn is_from(&self, shape: ShapeFn) -> bool {
        std::ptr::fn_addr_eq(self.made_from, shape)
    }

    /// The code of `function`, if senders of this key may jump to it with no further check.
    #[inline]
    pub fn direct_code(&self, function: &Function) -> Option<Code> {
        (function.code).filter(|_| self.shape.fits(function.shape) && !function.is_unsendable())
    }
}

/// A hit in the code cache.
pub(super) struct Hit {
    code: Code,
    this: *const (),
    selector: Sel,
}

impl Hit {
    /// The second tier. The lookup stores code under a key only if it fits the key's types and
    /// runs on the class's instances, so a hit needs no further check.
    #[inline(always)]
    pub fn probe(key: Option<&Key>, to: Destination<'_>) -> Option<Self> {
        let (key, object) = (key?, to.object?);
        let class = match to.start {
            Start::OwnClass => object.isa(),
            Start::Super(class) => class,
            Start::Imp(_) => return None,
        };
        Some(Self::new(class.code.get(key.slot)?, key, object))
    }

    /// Like [`Self::probe`], but looks only in the key's first bucket. Without the loop, a short
    /// method that makes typed calls is still small enough to inline.
    #[inline(always)]
    pub fn peek(key: Option<&Key>, object: &Object) -> Option<Self> {
        let key = key?;
        Some(Self::new(object.isa().code.peek(key.slot)?, key, object))
    }

    #[inline(always)]
    fn new(code: Code, key: &Key, object: &Object) -> Self {
        Self { code, this: object.as_ptr().as_ptr().cast_const().cast(), selector: key.selector }
    }

    /// The method of an unsendable class, which the cache cannot hold because each call must check
    /// the thread.
    #[inline(always)]
    pub fn confined(key: &Key, function: &Function, object: &Object) -> Option<Self> {
        let is_fit =
            function.is_unsendable() && function.shape.is(key.shape) && function.suits(object);
        Some(Self::new(function.code.filter(|_| is_fit)?, key, object))
    }

    /// # Safety
    ///
    /// The key had these types.
    #[inline(always)]
    pub unsafe fn call<A: Args, R>(self, values: A::Values<'_>) -> R {
        // SAFETY: see `probe`.
        unsafe { A::call(self.code, self.this, values, self.selector) }
    }
}
