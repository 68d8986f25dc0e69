//! What untyped code can do with a message to an `async fn`.

use std::fmt;

use super::{DebugOr, Invocation};
use crate::SendError;
use crate::class::handle::MessageName;
use crate::raw::shape::Shape;
use crate::raw::{AsyncInvocation, Awaited, ClassData};

impl Invocation {
    /// Whether the message is for an `async fn`. Such a message is sent at the first poll of the
    /// caller's future, and its result is another future, which
    /// [`continue_async`](Self::continue_async) can await.
    pub fn is_async(&self) -> bool {
        self.message().sender.is_polled && self.result_type().is_some_and(|ty| ty.is_future())
    }

    /// Puts off a hooked send to an `async fn` of this `shape` until its future is first polled.
    /// Returns false if the send should go on now, and so report what is wrong with it.
    #[cold]
    pub(crate) fn defer(
        &mut self,
        class: &'static ClassData,
        shape: &Shape,
    ) -> Result<bool, SendError> {
        if !self.reply().accepts(shape.result) && self.result_type().is_none() {
            return Err(self.refused_result(shape.result));
        }
        let superclass = self.is_super_send().then_some(class);
        let deliver = move |this: &mut Self| {
            this.deliver(superclass.unwrap_or_else(|| this.target().isa()), None)
        };
        let defer =
            |this: &mut Self| this.continue_async(async move |mut call| call.answer(deliver).await);
        Ok(self.check(shape).is_ok() && self.expecting(Some(shape.result), defer).is_ok())
    }
}

impl<'call> AsyncInvocation<'call> {
    /// In a hook: goes on to the next hook, or to the method, and awaits its work. Nothing runs
    /// until this is polled. Arguments that are passed by value move.
    ///
    /// # Errors
    ///
    /// As for [`Invocation::proceed`], or if a later hook fails inside its future.
    pub async fn proceed(&mut self) -> Result<Awaited<'call>, SendError> {
        self.answer(Invocation::proceed).await
    }

    /// Like [`proceed`](Self::proceed), but passes clones of the arguments, so that the hook can
    /// proceed again.
    ///
    /// # Errors
    ///
    /// As for `proceed`, or if an argument is a `&mut` or is not known to be `Clone`.
    pub async fn proceed_cloned(&mut self) -> Result<Awaited<'call>, SendError> {
        self.answer(Invocation::proceed_cloned).await
    }

    /// An output of `Err(error.into())`, as [`Invocation::set_error_result`] gives.
    ///
    /// # Errors
    ///
    /// Gives `error` back unless the output is a `Result` that can hold it.
    pub async fn error_output(&mut self, error: SendError) -> Result<Awaited<'call>, SendError> {
        self.answer(|invocation| invocation.set_error_result(error)).await
    }
}

/// Displays as `-[Person greet:]`.
impl fmt::Display for AsyncInvocation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        MessageName(self.target().isa().visible(), self.selector()).fmt(f)
    }
}

impl fmt::Debug for AsyncInvocation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AsyncInvocation({self})")
    }
}

impl Awaited<'_> {
    /// Whether the output is the `Err` of a `Result`.
    pub fn is_err(&self) -> bool {
        self.value().and_then(|output| output.error()).is_some()
    }

    /// The error in the output, if that is a `Result<_, E>`.
    pub fn error<E: 'static>(&self) -> Option<&E> {
        self.value()?.error()?.get()
    }

    /// The output, if it is a `T`. As in [`Invocation::arg`], an object can be read as any class that
    /// it is of.
    pub fn get<T: ?Sized + 'static>(&self) -> Option<&T> {
        self.value()?.downcast()
    }
}

/// Shows the output, or only its type if that is not known to be `Debug`.
impl fmt::Debug for Awaited<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        DebugOr(self.value(), "<on another thread>").fmt(f)
    }
}
