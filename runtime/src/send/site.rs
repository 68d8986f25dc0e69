//! The part of a send that is inlined where it is written: the guard bit, and the probe of the code
//! cache.

#![allow(missing_docs, reason = "public only for the macros")]

use super::failure::Failure;
use super::receiver::Destination;
use crate::class::cache::guard_bits::GuardBit;
use crate::raw::{Args, CacheProbe, ClassData, Site, SiteOf};
use crate::{Class, ClassType, Object, Sel};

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

/// The same, for a class that is known only as a protocol's implementor.
#[inline(always)]
pub fn class_data(class: Class) -> &'static ClassData {
    class.data()
}

/// The selector that a body gets when it has no `#[cmd]` parameter.
pub const UNREAD: Sel = Sel::UNREAD;

impl Site {
    /// A send whose types have no lifetimes.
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
    pub(crate) fn send<F: Failure<R>>(
        self,
        probe: Option<CacheProbe<A, R>>,
        to: Destination<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> F::Outcome {
        if let Some(probe) = probe
            && let Some(hit) = probe.find(to, F::IS_STRICT)
        {
            return F::succeed(hit.call(values));
        }
        self.send_slowly::<F>(to.object, to.start, values, learn)
    }
}

pub fn learn_nothing() {}
