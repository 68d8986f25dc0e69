//! The place where a message is sent, with its inlined probe of the code cache.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::key::{Hit, Key, ShapeFn};
use super::receiver::{Destination, Receiver, Start};
use crate::class::cache::guard_bits::GuardBit;
use crate::class::data::ClassData;
use crate::sync::AtomicRef;
use crate::types::abi::Args;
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
pub struct TypedSite<A, R>(Site, PhantomData<Invariant<(A, R)>>);

type Invariant<T> = fn(T) -> T;

impl<A: Args, R: 'static> TypedSite<A, R> {
    pub const fn new(selector: &'static str) -> Self {
        Self(Site::new(selector), PhantomData)
    }

    /// A typed call that could not be made directly.
    #[inline(always)]
    #[track_caller]
    pub fn call(&self, to: &Object, values: A::Values<'_>) -> R {
        match Hit::peek(self.0.key.get(), to) {
            // SAFETY: the site is only ever bound to these types.
            Some(hit) => unsafe { hit.call::<A, R>(values) },
            None => self.0.call_or_panic::<A, R>(to, values),
        }
    }

    #[inline(always)]
    #[track_caller]
    pub fn send(&self, to: Destination<'_>, values: A::Values<'_>) -> R {
        match Hit::probe(self.0.key.get(), to) {
            // SAFETY: the site is only ever bound to these types.
            Some(hit) => unsafe { hit.call::<A, R>(values) },
            None => self.0.send_or_panic::<A, R>(to.object, to.start, values, learn_nothing),
        }
    }

    #[inline(always)]
    pub(super) fn send_if_cached(&self, to: &Object, values: A::Values<'_>) -> Option<R> {
        let hit = Hit::probe(self.0.key.get(), Destination::object(to))?;
        // SAFETY: the site is only ever bound to these types.
        Some(unsafe { hit.call::<A, R>(values) })
    }

    pub(super) fn try_send(&self, to: &Object, values: A::Values<'_>) -> Result<R, SendError> {
        match Hit::probe(self.0.key.get(), Destination::object(to)) {
            // SAFETY: the site is only ever bound to these types.
            Some(hit) => Ok(unsafe { hit.call::<A, R>(values) }),
            None => {
                self.0.try_send_slowly::<A, R>(Some(to), Start::OwnClass, values, learn_nothing)
            }
        }
    }
}

impl<A: Args, T: 'static> TypedSite<A, Result<T, SendError>> {
    /// Merges the send's error with the method's, without moving a successful result.
    #[inline(always)]
    pub(super) fn try_call(&self, to: &Object, values: A::Values<'_>) -> Result<T, SendError> {
        match Hit::probe(self.0.key.get(), Destination::object(to)) {
            // SAFETY: the site is only ever bound to these types.
            Some(hit) => unsafe { hit.call::<A, _>(values) },
            None => {
                self.0.try_send_slowly::<A, _>(Some(to), Start::OwnClass, values, learn_nothing)?
            }
        }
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
        self.send::<A, R>(to.__destination(), values, learn)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn send<A: Args, R: 'static>(
        &self,
        to: Destination<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> R {
        match Hit::probe(self.bound_key(Shape::of::<A, R>), to) {
            // SAFETY: the key was made from these types.
            Some(hit) => unsafe { hit.call::<A, R>(values) },
            None => self.send_or_panic::<A, R>(to.object, to.start, values, learn),
        }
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
        let to = to.__destination();
        match Hit::probe(self.bound_key(Shape::of::<A, R>), to) {
            // SAFETY: the key was made from these types.
            Some(hit) => Ok(unsafe { hit.call::<A, R>(values) }),
            None => self.try_send_slowly::<A, R>(to.object, to.start, values, learn),
        }
    }

    #[inline(always)]
    pub(super) fn bound_key(&self, shape: ShapeFn) -> Option<&'static Key> {
        self.key.get().filter(|key| key.is_from(shape))
    }

    pub(super) fn find_key(&self, shape: ShapeFn, learn: fn()) -> &'static Key {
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
