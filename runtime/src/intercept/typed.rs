//! Hooks that take a method's arguments as Rust values.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::panic::{self, AssertUnwindSafe};

use crate::class::imp::InvocationFn;
use crate::dispatch::invocation::reply::Reply;
use crate::modes::{Args, Subject};
use crate::types::shape::Shape;
use crate::types::slot::Slots;
use crate::{Invocation, Object, Referent, Sel, SendError};

/// The rest of a send, as a typed hook sees it: any further hooks, and then the method.
///
/// A hook may call it once, several times, or not at all.
pub struct Next<'a, A, R> {
    invocation: RefCell<&'a mut Invocation>,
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
        match self.proceed(args, true) {
            Ok(result) => result,
            Err(error)
                if cfg!(panic = "unwind") && self.invocation.borrow().sender_takes_errors() =>
            {
                panic::resume_unwind(Box::new(Failed(error)))
            }
            Err(error) => error.raise(),
        }
    }

    /// Like [`call`](Self::call), but returns a failure.
    ///
    /// # Errors
    ///
    /// If the rest of the send fails.
    #[inline]
    pub fn try_call(&self, args: A::Values<'_>) -> Result<R, SendError> {
        self.proceed(args, false)
    }

    /// The selector that was sent.
    pub fn selector(&self) -> Sel {
        self.invocation.borrow().selector()
    }

    #[inline(always)]
    fn proceed(&self, args: A::Values<'_>, may_rescue: bool) -> Result<R, SendError> {
        let invocation = &mut **self.invocation.borrow_mut();
        let Some(code) = invocation.direct_continuation(self.shape) else {
            return self.proceed_erased(invocation, args, may_rescue);
        };
        let this = invocation.target().as_ptr().as_ptr().cast();
        // SAFETY: the code has this shape, and accepts the target.
        Ok(unsafe { A::call(code, this, args, invocation.selector()) })
    }

    #[inline(never)]
    fn proceed_erased(
        &self,
        invocation: &mut Invocation,
        args: A::Values<'_>,
        may_rescue: bool,
    ) -> Result<R, SendError> {
        let mut args = ManuallyDrop::new(args);
        let mut result = MaybeUninit::<R>::uninit();
        let mut slots = Slots::new();
        // SAFETY: the slots take over the arguments, which outlive them; the shape has these
        // types; and a send that succeeds has written the result.
        unsafe {
            A::lend(&raw mut *args, &self.shape.params, &mut slots);
            let reply = Reply::exact(self.shape.result, result.as_mut_ptr().cast());
            invocation.proceed_with(&mut slots, reply, may_rescue)?;
            Ok(result.assume_init())
        }
    }
}

impl<A, R> fmt::Debug for Next<'_, A, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Next").finish_non_exhaustive()
    }
}

/// Makes `hook` fit the chain.
pub(super) fn erase<T, S, A, R, F>(hook: F) -> Box<InvocationFn>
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
    let run = move |target: &Object, invocation: &mut Invocation| {
        let this = S::view(target).ok_or_else(|| wrong_receiver::<T>(invocation))?;
        let mut adapted = None;
        let slots = invocation.bind(shape, &mut adapted)?;
        let next = Next { invocation: RefCell::new(&mut *invocation), shape, types: PhantomData };
        // SAFETY: `bind` gives slots that fit, and `Next` never reads them.
        let result = hook(this, unsafe { A::read(slots) }, next)?;
        invocation.set_result(result)
    };
    Box::new(move |invocation| {
        if !invocation.sender_takes_errors() {
            return invocation.with_receiver(&run);
        }
        panic::catch_unwind(AssertUnwindSafe(|| invocation.with_receiver(&run))).unwrap_or_else(
            |payload| match payload.downcast::<Failed>() {
                Ok(failed) => Err(failed.0),
                Err(other) => panic::resume_unwind(other),
            },
        )
    })
}

#[cold]
fn wrong_receiver<T: ?Sized + Referent>(invocation: &Invocation) -> SendError {
    let expected = std::any::type_name::<T>();
    invocation.error(|class, selector| match invocation.target().is_on_own_thread() {
        true => SendError::WrongReceiver { class, selector, expected },
        false => SendError::WrongThread { class, selector },
    })
}
