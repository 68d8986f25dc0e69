//! Results for messages that no code answered.
//!
//! One rule serves sends to `None`, proxies with no target and crash guards: a result may say that
//! nothing happened, may be a zero only if somebody asked for zeros, and is never a new object.

use std::cell::Cell;

use super::{Probe, Raw, Type};
use crate::{Id, MethodFuture, SendError};

/// Which results may stand in for one that no code computed. See
/// [`Invocation::set_stand_in_result`](crate::Invocation::set_stand_in_result).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StandIn {
    /// Only those that say that nothing happened: `()`, `None`, an `Err` that is made from a
    /// [`SendError`], or a future of one of these.
    #[default]
    Absence,
    /// Also the `Default` of any other type, or a future of it, unless that makes an object.
    Default,
}

/// How a type says that nothing happened. Each function writes a value of the type.
#[derive(Clone, Copy)]
pub(crate) enum Absence {
    Empty(unsafe fn(*mut ())),
    Error(unsafe fn(SendError, *mut ())),
    /// The type always holds an object, so not even its `Default` will do.
    Impossible,
}

thread_local! {
    static DEFAULT_OBJECTS: Cell<u64> = const { Cell::new(0) };
}

/// `Id::default` calls this, which shows up an `Id` inside a tuple or a struct.
#[inline]
pub(crate) fn count_default_object() {
    DEFAULT_OBJECTS.set(DEFAULT_OBJECTS.get().wrapping_add(1));
}

impl Type {
    /// Writes a stand-in to `out`, and returns whether there is one.
    ///
    /// # Safety
    ///
    /// `out` is room for a value of this type.
    #[inline]
    pub(crate) unsafe fn write_stand_in(
        self,
        allowed: StandIn,
        cause: impl FnOnce() -> SendError,
        out: *mut (),
    ) -> bool {
        // SAFETY: each function was made for this type.
        unsafe {
            match self.known(|facts| &facts.absence) {
                Some(Absence::Empty(write)) => write(out),
                Some(Absence::Error(write)) => write(cause(), out),
                Some(Absence::Impossible) => return false,
                None => return allowed == StandIn::Default && self.write_plain_default(out),
            }
        }
        true
    }

    /// # Safety
    ///
    /// As for [`Self::write_stand_in`].
    #[inline]
    unsafe fn write_plain_default(self, out: *mut ()) -> bool {
        let Some(default) = self.known(|facts| &facts.default) else { return false };
        let objects = DEFAULT_OBJECTS.get();
        // SAFETY: `default` was made for this type.
        unsafe { default(out) };
        let is_plain = DEFAULT_OBJECTS.get() == objects;
        if !is_plain {
            // SAFETY: the value has just been written, and the caller is told that it is not there.
            unsafe { self.drop_value(Raw::new(out)) };
        }
        is_plain
    }
}

/// # Safety
///
/// `out` is room for a `T`.
unsafe fn write<T>(out: *mut (), value: T) {
    // SAFETY: the caller's promise.
    unsafe { out.cast::<T>().write(value) }
}

/// The functions in `absence` write a `T`.
fn learn<T: 'static>(absence: Absence) {
    _ = Type::sized::<T>().facts().absence.set(absence);
}

pub(crate) fn learn_none<T: 'static>() {
    // SAFETY: the caller passes room for this type.
    learn::<Option<T>>(Absence::Empty(|out| unsafe { write(out, None::<T>) }));
}

#[doc(hidden)]
impl<T: 'static, E: From<SendError> + 'static> Probe<Result<T, E>> {
    pub fn learn_structure() {
        learn::<Result<T, E>>(Absence::Error(|error, out| {
            // SAFETY: the caller passes room for this type.
            unsafe { write::<Result<T, E>>(out, Err(error.into())) }
        }));
    }
}

#[doc(hidden)]
impl Probe<MethodFuture<()>> {
    pub fn learn_output() {
        learn::<MethodFuture<()>>(Absence::Empty(|out| {
            // SAFETY: the caller passes room for this type.
            unsafe { write::<MethodFuture<()>>(out, Box::pin(async {})) }
        }));
    }
}

#[doc(hidden)]
impl<T: 'static> Probe<MethodFuture<Option<T>>> {
    pub fn learn_output() {
        learn::<MethodFuture<Option<T>>>(Absence::Empty(|out| {
            // SAFETY: the caller passes room for this type.
            unsafe { write::<MethodFuture<Option<T>>>(out, Box::pin(async { None })) }
        }));
    }
}

#[doc(hidden)]
impl<T: 'static, E: From<SendError> + 'static> Probe<MethodFuture<Result<T, E>>> {
    pub fn learn_output() {
        learn::<MethodFuture<Result<T, E>>>(Absence::Error(|error, out| {
            // SAFETY: the caller passes room for this type.
            unsafe {
                write::<MethodFuture<Result<T, E>>>(out, Box::pin(async { Err(error.into()) }))
            }
        }));
    }
}

#[doc(hidden)]
impl<T: ?Sized + 'static> Probe<MethodFuture<Id<T>>> {
    pub fn learn_output() {
        learn::<MethodFuture<Id<T>>>(Absence::Impossible);
    }
}

#[doc(hidden)]
impl<T: Default + Send + 'static> Probe<MethodFuture<T>> {
    /// The runtime takes a future that is ready with `T::default()` as a future's `Default`.
    pub fn learn_default_output() {
        _ = Type::sized::<MethodFuture<T>>().facts().default.set(|out| {
            // SAFETY: the caller passes room for this type.
            unsafe { write::<MethodFuture<T>>(out, Box::pin(std::future::ready(T::default()))) }
        });
    }
}
