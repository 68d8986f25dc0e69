//! A selector and its caller's types, together: what the code cache is keyed by.

#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::receiver::{Destination, Start};
use crate::class::imp::Function;
use crate::class::state;
use crate::sync::{Interner, TableKey, TableKeys};
use crate::types::abi::{Args, Code, ShapeOf};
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
        (function.code).filter(|_| self.shape.fits(function.shape) && !function.is_unsendable)
    }

    fn confined_code(&self, function: &Function, object: &Object) -> Option<Code> {
        function.code.filter(|_| function.shape.is(self.shape) && function.suits(object))
    }
}

/// A key that was made from `A` and `R`.
pub(super) struct KeyOf<A, R>(&'static Key, PhantomData<ShapeOf<A, R>>);

impl<A: Args, R: 'static> KeyOf<A, R> {
    #[inline(always)]
    pub fn new(key: &'static Key) -> Option<Self> {
        key.is_from(Shape::of::<A, R>).then_some(Self(key, PhantomData))
    }

    /// # Safety
    ///
    /// `key` was made from these types.
    #[inline(always)]
    pub unsafe fn assume(key: &'static Key) -> Self {
        Self(key, PhantomData)
    }

    #[inline(always)]
    pub fn get(&self) -> &'static Key {
        self.0
    }

    #[inline(always)]
    pub fn shape(&self) -> ShapeOf<A, R> {
        // SAFETY: the key was made from these types.
        unsafe { ShapeOf::assume(self.0.shape) }
    }

    /// The second tier. The lookup stores code under a key only if it fits the key's types and
    /// runs on the class's instances, so a hit needs no further check.
    #[inline(always)]
    pub fn probe<'a>(&self, to: Destination<'a>) -> Option<Hit<'a, A, R>> {
        let object = to.object?;
        let class = match to.start {
            Start::OwnClass => object.isa(),
            Start::Super(class) => class,
            Start::Imp(_) => return None,
        };
        Some(self.hit(class.code.get(self.0.slot)?, object))
    }

    /// Like [`Self::probe`], but looks only in the key's first bucket. Without the loop, a short
    /// method that makes typed calls is still small enough to inline.
    #[inline(always)]
    pub fn peek<'a>(&self, object: &'a Object) -> Option<Hit<'a, A, R>> {
        Some(self.hit(object.isa().code.peek(self.0.slot)?, object))
    }

    /// The method of an unsendable class, which the cache cannot hold because each call must check
    /// the thread.
    #[inline(always)]
    pub fn confined<'a>(&self, function: &Function, object: &'a Object) -> Option<Hit<'a, A, R>> {
        Some(self.hit(self.0.confined_code(function, object)?, object))
    }

    #[inline(always)]
    fn hit<'a>(&self, code: Code, object: &'a Object) -> Hit<'a, A, R> {
        Hit { code, object, selector: self.0.selector, types: PhantomData }
    }
}

/// Code that takes `object`, and these types.
pub(super) struct Hit<'a, A, R> {
    code: Code,
    object: &'a Object,
    selector: Sel,
    types: PhantomData<ShapeOf<A, R>>,
}

impl<A: Args, R> Hit<'_, A, R> {
    #[inline(always)]
    pub fn call(self, values: A::Values<'_>) -> R {
        // SAFETY: see `KeyOf::probe`.
        unsafe { A::call(self.code, self.object.as_this(), values, self.selector) }
    }
}
