//! The place where a message is sent, with its inlined probe of the code cache.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;

use super::failure::{Failure, Raise, Return};
use super::receiver::{Destination, Receiver};
use crate::class::cache::guard_bits::GuardBit;
use crate::raw::{Args, Binding, CacheProbe, ClassData, Invariant, KeyOf};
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
pub struct Site {
    binding: Binding,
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
    fn probe(&self) -> CacheProbe<A, R> {
        // SAFETY: the site is only ever bound to these types.
        unsafe { self.0.binding.probe_unchecked() }
    }

    /// A typed call that could not be made directly.
    #[inline(always)]
    #[track_caller]
    pub fn call(&self, to: &Object, values: A::Values<'_>) -> R {
        match self.probe().peek(to) {
            Some(hit) => hit.call(values),
            None => self.0.call_slowly::<A, R>(to, values),
        }
    }

    #[inline(always)]
    #[track_caller]
    pub fn send(&self, to: Destination<'_>, values: A::Values<'_>) -> R {
        self.0.send_with::<A, R, Raise>(Some(self.probe()), to, values, learn_nothing)
    }

    #[inline(always)]
    pub(super) fn send_if_cached(&self, to: &Object, values: A::Values<'_>) -> Option<R> {
        Some(self.probe().find(Destination::object(to))?.call(values))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn try_send<F: Failure<R>>(&self, to: &Object, values: A::Values<'_>) -> F::Outcome {
        self.0.send_with::<A, R, F>(
            Some(self.probe()),
            Destination::object(to),
            values,
            learn_nothing,
        )
    }
}

impl Site {
    pub const fn new(selector: &'static str) -> Self {
        Self { binding: Binding::new(), selector, discards_result: false }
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
        self.send_with::<A, R, F>(self.binding.probe(), to, values, learn)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    fn send_with<A: Args, R: 'static, F: Failure<R>>(
        &self,
        probe: Option<CacheProbe<A, R>>,
        to: Destination<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> F::Outcome {
        if let Some(probe) = probe
            && let Some(hit) = probe.find(to)
        {
            return F::succeed(hit.call(values));
        }
        self.send_slowly::<A, R, F>(to.object, to.start, values, learn)
    }

    #[inline(always)]
    pub(super) fn key<A: Args, R: 'static>(&self, learn: fn()) -> KeyOf<A, R> {
        self.binding.key(self.selector, learn)
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Site({})", self.selector)
    }
}

pub fn learn_nothing() {}
