//! Hooks that take a method's arguments as Rust values.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use crate::class::hooks::chain::Rest;
use crate::modes::{Args, Subject};
use crate::raw::{InvocationFn, ShapeOf, TypedHook, TypedSend};
use crate::{Invocation, Object, Referent, Sel, SendError};

/// The rest of a send, as a typed hook sees it: any further hooks, and then the method.
///
/// A hook may call it once, several times, or not at all.
pub struct Next<'a, A, R> {
    send: &'a TypedSend<'a>,
    rest: &'a Rest<'a>,
    shape: ShapeOf<A, R>,
}

/// Carries an error out of a hook, to a sender that takes errors.
struct Failed(SendError);

impl<A: Args, R: 'static> Next<'_, A, R> {
    /// Goes on with these arguments, and returns the result.
    ///
    /// # Panics
    ///
    /// If the rest of the send fails, as one to a method that is only declared can. If the sender
    /// takes errors, this unwinds only out of the hook, and the sender gets the error. Under
    /// `panic = "abort"` it aborts, so use [`try_call`](Self::try_call) there.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn call(&self, args: A::Values<'_>) -> R {
        match self.try_call(args) {
            Ok(result) => result,
            Err(error) => self.fail(error),
        }
    }

    /// Like [`call`](Self::call), but returns a failure.
    ///
    /// # Errors
    ///
    /// If the rest of the send fails.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn try_call(&self, args: A::Values<'_>) -> Result<R, SendError> {
        self.send.resume(*self.rest, self.shape, args)
    }

    /// The object that the message is for, for code that is generic over its type.
    #[inline]
    pub fn target(&self) -> &Object {
        self.send.message.target
    }

    /// The selector that was sent.
    pub fn selector(&self) -> Sel {
        self.send.message.selector
    }

    #[cold]
    #[track_caller]
    fn fail(&self, error: SendError) -> R {
        if cfg!(panic = "unwind") && self.send.message.sender.takes_errors {
            panic::resume_unwind(Box::new(Failed(error)));
        }
        match self.send.rescue::<A, R>(error) {
            Ok(result) => result,
            Err(error) => error.raise(),
        }
    }
}

impl<A, R> fmt::Debug for Next<'_, A, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Next").finish_non_exhaustive()
    }
}

/// The two ways into `hook`: from an invocation, and directly.
pub(super) fn entries<T, S, A, R, F>(hook: F) -> (Box<InvocationFn>, TypedHook)
where
    T: ?Sized + Referent,
    S: Subject<T>,
    A: Args,
    R: 'static,
    F: Fn(S::This<'_>, A::Values<'_>, Next<'_, A, R>) -> Result<R, SendError>
        + Send
        + Sync
        + 'static,
{
    let shape = ShapeOf::<A, R>::new();
    let run = Arc::new(move |send: &TypedSend<'_>, rest: &Rest<'_>, args: A::Values<'_>| {
        let this = S::view(send.message.target).ok_or_else(|| wrong_receiver::<T>(send))?;
        let (hook, next) = (&hook, Next { send, rest, shape });
        match send.message.sender.takes_errors {
            true => catch_failure(move || hook(this, args, next)),
            false => hook(this, args, next),
        }
    });
    let typed = TypedHook::new::<A, R, _>(run.clone());
    let erased = move |invocation: &mut Invocation| {
        invocation.with_rest(|invocation, rest| {
            let rest = rest.expect("a hook is run from a chain");
            invocation.answer_with(shape, |origin, args| {
                run(&TypedSend { message: origin.message(), origin: Some(origin) }, &rest, args)
            })
        })
    };
    (Box::new(erased), typed)
}

#[cold]
#[inline(never)]
fn catch_failure<R>(run: impl FnOnce() -> Result<R, SendError>) -> Result<R, SendError> {
    panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|payload| {
        match payload.downcast::<Failed>() {
            Ok(failed) => Err(failed.0),
            Err(other) => panic::resume_unwind(other),
        }
    })
}

#[cold]
fn wrong_receiver<T: ?Sized + Referent>(send: &TypedSend<'_>) -> SendError {
    let (target, selector) = (send.message.target, send.message.selector);
    if !target.is_placed() {
        return SendError::Unplaced { selector };
    }
    let (class, expected) = (target.isa().visible(), std::any::type_name::<T>());
    match target.is_on_own_thread() {
        true => SendError::WrongReceiver { class, selector, expected },
        false => SendError::WrongThread { class, selector },
    }
}
