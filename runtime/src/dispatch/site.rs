//! The place where a message is sent, with its inlined probe of the code cache.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::failure::{Failure, Raise, Return};
use super::key::{Key, KeyOf, ShapeFn};
use super::receiver::{Destination, Receiver};
use crate::class::cache::guard_bits::GuardBit;
use crate::class::data::ClassData;
use crate::sync::AtomicRef;
use crate::types::abi::{Args, Invariant};
use crate::types::shape::Shape;
use crate::{ClassType, Object, Sel, SendError};

/// The first tier: whether a typed call may run the declared body directly.
#[inline(always)]
pub fn as_declared(object: &Object, bit: GuardBit) -> bool {
    object.isa().guard.is_clear(bit)
}

/// The receiver of a typed call to a class method.
#[inline(always)]
pub fn class_object<T: ClassType>() -> &'static ClassData {
    T::class().data()
}

/// The selector that a body gets when it has no `#[cmd]` parameter.
pub const UNREAD: Sel = Sel::UNREAD;

/// The static behind one `msg_send!`.
#[derive(Debug)]
pub struct Site {
    /// The key of the first types that were sent from here. In a generic function, others follow.
    key: AtomicRef<Key>,
    pub(crate) selector: &'static str,
    pub(super) discards_result: bool,
}

/// The static behind a typed call. Its types are fixed, so a send need not compare them.
#[derive(Debug)]
#[repr(transparent)]
pub struct TypedSite<A, R>(Site, Invariant<(A, R)>);

impl<A: Args, R: 'static> TypedSite<A, R> {
    pub const fn new(selector: &'static str) -> Self {
        Self(Site::new(selector), PhantomData)
    }

    #[inline(always)]
    fn key(&self) -> Option<KeyOf<A, R>> {
        // SAFETY: the site is only ever bound to these types.
        Some(unsafe { KeyOf::assume(self.0.key.get()?) })
    }

    /// A typed call that could not be made directly.
    #[inline(always)]
    #[track_caller]
    pub fn call(&self, to: &Object, values: A::Values<'_>) -> R {
        if let Some(key) = self.key()
            && let Some(hit) = key.peek(to)
        {
            return hit.call(values);
        }
        self.0.call_slowly::<A, R>(to, values)
    }

    #[inline(always)]
    #[track_caller]
    pub fn send(&self, to: Destination<'_>, values: A::Values<'_>) -> R {
        self.0.send_with::<A, R, Raise>(self.key(), to, values, learn_nothing)
    }

    #[inline(always)]
    pub(super) fn send_if_cached(&self, to: &Object, values: A::Values<'_>) -> Option<R> {
        Some(self.key()?.probe(Destination::object(to))?.call(values))
    }

    #[inline(always)]
    pub(super) fn try_send<F: Failure<R>>(&self, to: &Object, values: A::Values<'_>) -> F::Outcome {
        self.0.send_with::<A, R, F>(self.key(), Destination::object(to), values, learn_nothing)
    }
}

impl Site {
    pub const fn new(selector: &'static str) -> Self {
        Self { key: AtomicRef::new(None), selector, discards_result: false }
    }

    /// A site that takes any result and drops it. Its result type is `()`.
    pub const fn discarding(selector: &'static str) -> Self {
        Self { discards_result: true, ..Self::new(selector) }
    }

    /// `msg_send!`, whose `A` is inferred from the modes of its arguments. `learn` probes the
    /// result's type.
    #[inline(always)]
    #[track_caller]
    pub fn msg_send<A: Args, R: 'static>(
        &self,
        to: &(impl Receiver + ?Sized),
        _: A,
        values: A::Values<'_>,
        learn: fn(),
    ) -> R {
        self.send::<A, R, Raise>(to.__destination(), values, learn)
    }

    /// `try_msg_send!`.
    #[inline(always)]
    #[track_caller]
    pub fn try_msg_send<A: Args, R: 'static>(
        &self,
        to: &(impl Receiver + ?Sized),
        _: A,
        values: A::Values<'_>,
        learn: fn(),
    ) -> Result<R, SendError> {
        self.send::<A, R, Return>(to.__destination(), values, learn)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn send<A: Args, R: 'static, F: Failure<R>>(
        &self,
        to: Destination<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> F::Outcome {
        self.send_with::<A, R, F>(self.bound_key(), to, values, learn)
    }

    #[inline(always)]
    #[track_caller]
    fn send_with<A: Args, R: 'static, F: Failure<R>>(
        &self,
        key: Option<KeyOf<A, R>>,
        to: Destination<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> F::Outcome {
        if let Some(key) = key
            && let Some(hit) = key.probe(to)
        {
            return F::succeed(hit.call(values));
        }
        self.send_slowly::<A, R, F>(to.object, to.start, values, learn)
    }

    #[inline(always)]
    fn bound_key<A: Args, R: 'static>(&self) -> Option<KeyOf<A, R>> {
        KeyOf::new(self.key.get()?)
    }

    /// The key of these types. The first that a site is asked for stays with it.
    #[inline(always)]
    pub(super) fn key<A: Args, R: 'static>(&self, learn: fn()) -> KeyOf<A, R> {
        match self.bound_key() {
            Some(key) => key,
            // SAFETY: it is made from these types.
            None => unsafe { KeyOf::assume(self.find_key(Shape::of::<A, R>, learn)) },
        }
    }

    #[cold]
    fn find_key(&self, shape: ShapeFn, learn: fn()) -> &'static Key {
        if let Some(first) = self.key.get() {
            return Key::intern(first.selector, shape, learn);
        }
        learn();
        let key = Key::intern(Sel::from_static(self.selector), shape, learn_nothing);
        self.key.set(Some(key));
        key
    }
}

pub fn learn_nothing() {}
