//! The part of a send that is inlined where it is written: the guard bit, and the probe of the code
//! cache.

#![allow(missing_docs, reason = "public only for the macros")]

use super::failure::{Failure, Raise, Return};
use super::receiver::{Destination, Receiver};
use crate::class::cache::guard_bits::GuardBit;
use crate::raw::{Args, CacheProbe, ClassData, Site, SiteOf, TypedSite};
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

impl<A: Args, R: 'static> TypedSite<A, R> {
    /// A typed call that could not be made directly.
    #[inline(always)]
    #[track_caller]
    pub fn call(&self, to: &Object, values: A::Values<'_>) -> R {
        match self.probe().peek(to) {
            Some(hit) => hit.call(values),
            None => self.site().call_slowly(to, values),
        }
    }

    #[inline(always)]
    #[track_caller]
    pub fn send(&self, to: Destination<'_>, values: A::Values<'_>) -> R {
        self.site().send::<Raise>(Some(self.probe()), to, values, learn_nothing)
    }

    #[inline(always)]
    pub(super) fn send_if_cached(&self, to: &Object, values: A::Values<'_>) -> Option<R> {
        Some(self.probe().find(Destination::object(to))?.call(values))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn try_send<F: Failure<R>>(&self, to: &Object, values: A::Values<'_>) -> F::Outcome {
        self.site().send::<F>(Some(self.probe()), Destination::object(to), values, learn_nothing)
    }
}

impl Site {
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
        self.with_types::<A, R>().send::<F>(self.probe(), to, values, learn)
    }
}

impl<A: Args, R: 'static> SiteOf<'_, A, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    fn send<F: Failure<R>>(
        self,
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
        self.send_slowly::<F>(to.object, to.start, values, learn)
    }
}

pub fn learn_nothing() {}
