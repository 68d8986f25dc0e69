//! Hooks that take a method's arguments as Rust values.

#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use crate::class::imp::InvocationFn;
use crate::dispatch::passage::{Passage, TypedHook};
use crate::modes::{Args, Subject};
use crate::types::shape::Shape;
use crate::{Invocation, Object, Referent, Sel, SendError};

/// The rest of a send, as a typed hook sees it: any further hooks, and then the method.
///
/// A hook may call it once, several times, or not at all.
pub struct Next<'a, A, R> {
    passage: &'a Passage<'a>,
    from: usize,
    /// That of `A` and `R`.
    shape: &'static Shape,
    types: PhantomData<*mut (A, R)>,
}

/// Carries an error out of a hook, to a sender that takes errors.
struct Failed(SendError);

impl<A: Args, R: 'static> Next<'_, A, R> {
    /// Goes on with these arguments, and returns the result.
    ///
    /// # Panics
    ///
    /// If the rest of the send fails, as one to a method that is only declared can. If the sender
    /// takes errors, this unwinds only out of the hook, and the sender gets the error.
    #[inline]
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
    #[inline]
    pub fn try_call(&self, args: A::Values<'_>) -> Result<R, SendError> {
        // SAFETY: see the field.
        unsafe { self.passage.resume::<A, R>(self.from, self.shape, args) }
    }

    /// The object that the message is for, for code that is generic over its type.
    #[inline]
    pub fn target(&self) -> &Object {
        self.passage.target
    }

    /// The selector that was sent.
    pub fn selector(&self) -> Sel {
        self.passage.selector
    }

    #[cold]
    #[track_caller]
    fn fail(&self, error: SendError) -> R {
        if cfg!(panic = "unwind") && self.passage.sender.takes_errors {
            panic::resume_unwind(Box::new(Failed(error)));
        }
        match self.passage.rescue::<A, R>(error) {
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
    let shape = Shape::of::<A, R>();
    let run = Arc::new(move |passage: &Passage<'_>, from, args: A::Values<'_>| {
        let this = S::view(passage.target).ok_or_else(|| wrong_receiver::<T>(passage))?;
        let run = || hook(this, args, Next { passage, from, shape, types: PhantomData });
        if passage.sender.takes_errors {
            return catch_failure(run);
        }
        run()
    });
    let typed = TypedHook::new::<A, R, _>(run.clone());
    let erased = move |invocation: &mut Invocation| {
        let mut adapted = None;
        let slots = invocation.bind(shape, &mut adapted)?;
        let (passage, from) = invocation.passage().expect("a hook is run from a chain");
        // SAFETY: `bind` gives slots that fit, and the passage never reads them.
        let result = run(&passage, from, unsafe { A::read(slots) })?;
        invocation.set_result(result)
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
fn wrong_receiver<T: ?Sized + Referent>(passage: &Passage<'_>) -> SendError {
    let &Passage { target, selector, .. } = passage;
    if !target.is_placed() {
        return SendError::Unplaced { selector };
    }
    let (class, expected) = (target.isa().visible(), std::any::type_name::<T>());
    match target.is_on_own_thread() {
        true => SendError::WrongReceiver { class, selector, expected },
        false => SendError::WrongThread { class, selector },
    }
}
