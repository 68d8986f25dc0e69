//! The second tier: from a site to cached code that takes its types.
//!
//! # Protocol
//!
//! A site is **bound** once, to the key of the first types that are sent from it; in a generic
//! function, others follow. The thread that binds it holds the class state's lock, and copies out
//! the key's selector, then its slot, then what it was made from, each with release. A **sender**
//! loads them in the opposite order, with acquire. Until it sees a copy it has a value that matches
//! nothing, and so misses.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Args, Code, Function, Invariant, ShapeOf};
use crate::class::state;
use crate::send::key::{Key, ShapeFn};
use crate::send::receiver::{Destination, Start};
use crate::sync::{AtomicKey, AtomicRef, TableKey};
use crate::types::selector::AtomicSel;
use crate::types::shape::Shape;
use crate::{Object, Sel};

/// A site's key, with the parts that a probe needs at hand.
pub(crate) struct Binding {
    made_from: AtomicUsize,
    slot: AtomicKey,
    selector: AtomicSel,
    key: AtomicRef<Key>,
}

impl Binding {
    pub const fn new() -> Self {
        Self {
            made_from: AtomicUsize::new(0),
            slot: AtomicKey::new(),
            selector: AtomicSel::new(),
            key: AtomicRef::new(None),
        }
    }

    /// The probe of these types, if they are the ones that the site is bound to.
    #[inline(always)]
    pub fn probe<A: Args, R: 'static>(&self) -> Option<CacheProbe<A, R>> {
        let is_bound = self.made_from.load(Ordering::Acquire) == address(Shape::of::<A, R>);
        // SAFETY: just checked, and a site is bound once.
        is_bound.then(|| unsafe { self.probe_unchecked() })
    }

    /// # Safety
    ///
    /// The site is bound to these types, or will be if it ever is.
    #[inline(always)]
    pub unsafe fn probe_unchecked<A, R>(&self) -> CacheProbe<A, R> {
        CacheProbe { slot: self.slot.get(), selector: self.selector.get(), types: PhantomData }
    }

    /// The key of `name` with these types, which binds the site if it is the first. `learn` probes
    /// the types.
    #[inline(always)]
    pub fn key<A: Args, R: 'static>(&self, name: &'static str, learn: fn()) -> KeyOf<A, R> {
        let shape = Shape::of::<A, R>;
        let bound = self.key.get().filter(|key| address(key.made_from) == address(shape));
        KeyOf(bound.unwrap_or_else(|| self.find_key(name, shape, learn)), PhantomData)
    }

    #[cold]
    fn find_key(&self, name: &'static str, shape: ShapeFn, learn: fn()) -> &'static Key {
        if let Some(first) = self.key.get() {
            return Key::intern(first.selector, shape, learn);
        }
        learn();
        let key = Key::intern(Sel::from_static(name), shape, || {});
        let _state = state::lock();
        if self.key.get().is_none() {
            self.key.set(Some(key));
            self.selector.set(key.selector);
            self.slot.set(key.slot);
            self.made_from.store(address(shape), Ordering::Release);
        }
        key
    }
}

#[inline(always)]
fn address(shape: ShapeFn) -> usize {
    shape as usize
}

/// A key that was made from `A` and `R`.
pub(crate) struct KeyOf<A, R>(&'static Key, Invariant<(A, R)>);

impl<A: Args, R: 'static> KeyOf<A, R> {
    #[inline(always)]
    pub fn get(&self) -> &'static Key {
        self.0
    }

    #[inline(always)]
    pub fn shape(&self) -> ShapeOf<A, R> {
        // SAFETY: the key was made from these types.
        unsafe { ShapeOf::assume(self.0.shape) }
    }

    #[inline(always)]
    pub fn probe(&self) -> CacheProbe<A, R> {
        CacheProbe { slot: self.0.slot, selector: self.0.selector, types: PhantomData }
    }

    /// See [`Key::confined_code`].
    #[inline(always)]
    pub fn confined<'a>(&self, function: &Function, object: &'a Object) -> Option<Hit<'a, A, R>> {
        Some(self.probe().hit(self.0.confined_code(function, object)?, object))
    }
}

/// The lookup stores code under a key only if it fits the key's types and runs on the class's
/// instances, so what a probe finds needs no further check.
pub(crate) struct CacheProbe<A, R> {
    slot: TableKey,
    selector: Sel,
    types: Invariant<(A, R)>,
}

impl<A, R> CacheProbe<A, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(self, to: Destination<'_>) -> Option<Hit<'_, A, R>> {
        let object = to.object?;
        let class = match to.start {
            Start::OwnClass => object.isa(),
            Start::Super(class) => class,
            Start::Imp(_) => return None,
        };
        Some(self.hit(class.code.get(self.slot)?, object))
    }

    /// Like [`Self::find`], but looks only in the key's first bucket. Without the loop, a short
    /// method that makes typed calls is still small enough to inline.
    #[inline(always)]
    pub fn peek(self, object: &Object) -> Option<Hit<'_, A, R>> {
        Some(self.hit(object.isa().code.peek(self.slot)?, object))
    }

    #[inline(always)]
    fn hit<'a>(&self, code: Code, object: &'a Object) -> Hit<'a, A, R> {
        Hit { code, object, selector: self.selector, types: PhantomData }
    }
}

/// Code that takes `object`, and these types.
pub(crate) struct Hit<'a, A, R> {
    code: Code,
    object: &'a Object,
    selector: Sel,
    types: Invariant<(A, R)>,
}

impl<A: Args, R> Hit<'_, A, R> {
    #[inline(always)]
    pub fn call(self, values: A::Values<'_>) -> R {
        // SAFETY: see `CacheProbe`.
        unsafe { A::call(self.code, self.object.as_this(), values, self.selector) }
    }
}
