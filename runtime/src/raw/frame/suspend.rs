//! Carrying an invocation on inside its own future.
//!
//! The arguments move from the sender's stack into a [`Suspended`], which the future owns, and each
//! further step makes a new invocation from that. An argument that borrows can go only into a future
//! of the same lifetime. Users' code holds such values under a lifetime that it cannot name, so it
//! cannot keep them any longer.

use std::future::poll_fn;
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};

use super::{Cursor, Invocation, Message, Restore, Sender};
use crate::raw::confined::Sealed;
use crate::raw::future::{Failure, Held, Work};
use crate::raw::next::{OwnedMessage, OwnedRest};
use crate::raw::shape::Shape;
use crate::raw::{AnyRef, AnyValue, Arena, Invariant, Slot, Slots, Type, Wanted};
use crate::send::failure::throw_failure;
use crate::{BorrowError, ClassType, Object, Passing, Sel, SendError};

/// An invocation between two polls of its future.
struct Suspended {
    message: OwnedMessage,
    /// Where `proceed` resumes, if a hook had the invocation.
    rest: Option<OwnedRest>,
    args: Vec<(SlotInfo, Option<Held>)>,
    /// The sender's shape, if `args` are all there and are exactly its parameters.
    exact: Option<&'static Shape>,
    /// The future's type.
    result: Type,
    borrower: Option<&'static Shape>,
}

/// A slot, for all but what it points to.
#[derive(Clone, Copy)]
struct SlotInfo(Slot);

// SAFETY: nothing follows the slot's pointer.
unsafe impl Send for SlotInfo {}

/// A message to an `async fn`, held by an untyped hook or forwarder inside the message's future.
/// [`Invocation::continue_async`] makes one.
///
/// ```
/// # use objrt::prelude::*;
/// # use std::task::{Context, Poll::Ready, Waker};
/// # fn block_on<T>(mut future: impl Future<Output = T> + Unpin) -> T {
/// #     let poll = std::pin::Pin::new(&mut future).poll(&mut Context::from_waker(Waker::noop()));
/// #     if let Ready(output) = poll { output } else { unreachable!() }
/// # }
/// #[objc_protocol]
/// trait Job {
///     async fn run(&self) -> u8;
/// }
///
/// let job = Mock::<dyn Job>::new();
/// job.expect(method!(<dyn Job>::run)).times(2).resolves(7);
/// let twice = Hook::matching(Pointcut::all().named("run"), |call| {
///     call.continue_async(async |mut call| {
///         call.proceed_cloned().await?;
///         call.proceed().await
///     })
/// });
/// let _token = twice.on(&job).install().unwrap();
/// assert_eq!(block_on(job.run()), 7);
/// ```
pub struct AsyncInvocation<'call>(&'call mut Suspended, Invariant<&'call ()>);

/// The output of an `async fn`, with its type erased.
///
/// ```
/// # use objrt::prelude::*;
/// # use std::task::{Context, Poll::Ready, Waker};
/// # fn block_on<T>(mut future: impl Future<Output = T> + Unpin) -> T {
/// #     let poll = std::pin::Pin::new(&mut future).poll(&mut Context::from_waker(Waker::noop()));
/// #     if let Ready(output) = poll { output } else { unreachable!() }
/// # }
/// #[objc_protocol]
/// trait Job {
///     async fn run(&self) -> u8;
/// }
///
/// let job = Mock::<dyn Job>::new();
/// job.stub(method!(<dyn Job>::run)).resolves(7);
/// let check = Hook::matching(Pointcut::all().named("run"), |call| {
///     call.continue_async(async |mut call| {
///         let output = call.proceed().await?;
///         assert!(output.ty().is::<u8>() && !output.is_err());
///         Ok(output)
///     })
/// });
/// let _token = check.on(&job).install().unwrap();
/// block_on(job.run());
/// ```
pub struct Awaited<'call> {
    value: Held,
    ty: Type,
    call: Invariant<&'call ()>,
}

/// The closure that [`Invocation::continue_async`] takes, seen as a function to a future.
pub trait StartsFuture<A, T>: FnOnce(A) -> Self::Future {
    /// The future.
    type Future: Future<Output = T> + Send;
}

impl<A, T, F: FnOnce(A) -> Fut, Fut: Future<Output = T> + Send> StartsFuture<A, T> for F {
    type Future = Fut;
}

type Outcome<'call> = Result<Awaited<'call>, SendError>;

impl Invocation {
    /// Sets the result to a future that runs `body`, and gives the output that `body` returns. This
    /// is how one hook waits for, retries or times the work of any `async fn`.
    ///
    /// The arguments move into the future, so read them first. If `body` returns an error, the send
    /// fails as it would if the hook had returned that.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// let retry = Hook::matching(Pointcut::all(), |invocation| {
    ///     if !invocation.is_async() {
    ///         return invocation.proceed();
    ///     }
    ///     invocation.continue_async(async |mut call| {
    ///         let first = call.proceed_cloned().await?;
    ///         if first.is_err() { call.proceed().await } else { Ok(first) }
    ///     })
    /// });
    /// ```
    ///
    /// # Errors
    ///
    /// If the sender expects no future, or one that may outlive what an argument borrows.
    pub fn continue_async<F>(&mut self, body: F) -> Result<(), SendError>
    where
        F: for<'call> AsyncFnOnce(AsyncInvocation<'call>) -> Outcome<'call>
            + for<'call> StartsFuture<AsyncInvocation<'call>, Outcome<'call>>
            + Send
            + 'static,
    {
        let suspended = self.suspend_whole()?;
        let result = suspended.result;
        // SAFETY: `body` and its future are `Send`, and all else that `drive` holds is too.
        self.answer_later(result, Box::pin(unsafe { AssertSend::new(suspended.drive(body)) }));
        Ok(())
    }

    /// Like [`continue_async`](Self::continue_async), for a closure that need not be `Send`. Polling
    /// the future on another thread panics.
    ///
    /// # Errors
    ///
    /// As for `continue_async`.
    pub fn continue_async_local<F>(&mut self, body: F) -> Result<(), SendError>
    where
        F: for<'call> AsyncFnOnce(AsyncInvocation<'call>) -> Outcome<'call> + 'static,
    {
        let suspended = self.suspend_whole()?;
        let result = suspended.result;
        let mut work = Sealed::new(Box::pin(suspended.drive(body)));
        let work = poll_fn(move |context| {
            let work = work.get_mut().expect("a local hook's future was polled on another thread");
            work.as_mut().poll(context)
        });
        self.answer_later(result, Box::pin(work));
        Ok(())
    }

    /// Runs `invoke` on each item until it breaks. If that leaves several futures as the result, one
    /// after another, the result becomes a future that awaits them in turn and gives the last output.
    /// It passes over one that finds, behind its hooks, that the message is not recognized.
    pub(crate) fn invoke_each<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        mut invoke: impl FnMut(&mut Self, T) -> Result<ControlFlow<()>, SendError>,
    ) -> Result<(), SendError> {
        // Each future's hooks must wait for its own first poll.
        let was_polled = std::mem::replace(&mut self.0.sender.is_polled, false);
        let restore = Restore(self, |this: &mut Self| this.0.sender.is_polled = was_polled);
        let mut futures = Vec::new();
        for item in items {
            let flow = invoke(restore.0, item)?;
            futures.extend(restore.0.take_future());
            if flow.is_break() {
                break;
            }
        }
        drop(restore);
        let Some(result) = futures.last().map(AnyValue::ty) else { return Ok(()) };
        if self.has_result() {
            return Err(self.unawaited(result));
        }
        self.check_receiver()?;
        let futures: Vec<Held> = futures.into_iter().map(Held::new).collect();
        let in_turn = self.suspend(result, self.can_keep()).drive(async move |call| {
            let mut last = None;
            for future in futures {
                match call.0.finish(future).await {
                    Err(error @ SendError::Unrecognized { .. }) => last = last.or(Some(Err(error))),
                    outcome => last = Some(Ok(outcome?)),
                }
            }
            last.expect("there is a future")
        });
        // SAFETY: the closure holds only `Held` values.
        self.answer_later(result, Box::pin(unsafe { AssertSend::new(in_turn) }));
        Ok(())
    }

    fn take_future(&mut self) -> Option<AnyValue> {
        self.0.reply.get()?.ty().future()?;
        self.0.reply.take_for_send()
    }

    /// Suspends the invocation if every argument can go with it, and otherwise changes nothing.
    fn suspend_whole(&mut self) -> Result<Suspended, SendError> {
        let result = self.result_type().filter(|ty| ty.future().is_some());
        let result = result.ok_or_else(|| self.not_async())?;
        if !self.target().is_placed() {
            return Err(SendError::Unplaced { selector: self.selector() });
        }
        self.check_no_future()?;
        self.check_receiver()?;
        let can_keep = self.can_keep();
        let outlived = self.slots().iter().enumerate().find(|(_, slot)| !can_keep(slot));
        match outlived {
            Some((index, slot)) => {
                Err(self.refused_borrow(BorrowError::Outlived(index, slot.param())))
            }
            None => Ok(self.suspend(result, can_keep)),
        }
    }

    /// A suspended invocation takes its target for the object that the sender has borrowed.
    fn check_receiver(&self) -> Result<(), SendError> {
        let borrows = self.0.borrower.is_some_and(|sender| sender.borrows_receiver);
        match borrows && self.0.state.target != self.0.receiver {
            true => Err(self.refused_borrow(BorrowError::Forwarded)),
            false => Ok(()),
        }
    }

    /// Tells whether an argument is a value that lives as long as the sender's future does.
    fn can_keep(&self) -> impl Fn(&Slot) -> bool + use<> {
        let borrows_last = self.0.borrower.is_some_and(Shape::args_outlive_future);
        move |slot| {
            slot.param().passing() == Passing::Owned && (borrows_last || !slot.ty().is_borrowing())
        }
    }

    /// Takes the arguments that a future of the type `result` can keep.
    fn suspend(&mut self, result: Type, can_keep: impl Fn(&Slot) -> bool) -> Suspended {
        let Message { target, selector, sender } = self.message();
        let (is_super_send, hops) = (self.is_super_send(), self.0.hops.count.save());
        let message =
            OwnedMessage { target: target.retain(), selector, sender, is_super_send, hops };
        let rest = self.with_rest(|_, rest| rest.map(OwnedRest::new));
        let exact = self.slots().exact().filter(|shape| shape.result == result);
        let mut args = Vec::with_capacity(self.slots().iter().count());
        while let Some(slot) = self.slots().get(args.len()) {
            let value = can_keep(&slot).then(|| self.slots_mut().take_erased(args.len()));
            args.push((SlotInfo(slot), value.flatten().map(Held::new)));
        }
        let exact = exact.filter(|_| args.iter().all(|(_, value)| value.is_some()));
        Suspended { message, rest, args, exact, result, borrower: self.0.borrower }
    }

    /// `work` comes from this invocation's [`Suspended::drive`], and `result` is its future's type.
    fn answer_later(&mut self, result: Type, work: Work) {
        let future = result.future().expect("only a message for a future is suspended");
        self.0.reply.clear();
        // SAFETY: the reply takes that type. The work gives that future's output, and of what borrows
        // it holds only that output, such futures, and arguments that passed `can_keep`.
        unsafe { self.0.reply.fill(result, |out| future.write(work, out)) };
    }
}

/// A future whose type is `Send`, where the compiler cannot see that for every lifetime.
struct AssertSend<F>(F);

// SAFETY: by `new`.
unsafe impl<F> Send for AssertSend<F> {}

impl<F> AssertSend<F> {
    /// # Safety
    ///
    /// All that `future` holds across an await is `Send`.
    unsafe fn new(future: F) -> Self {
        Self(future)
    }
}

impl<F: Future> Future for AssertSend<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: the field is never moved out.
        unsafe { self.map_unchecked_mut(|own| &mut own.0) }.poll(context)
    }
}

impl Suspended {
    async fn drive(
        mut self,
        body: impl for<'call> AsyncFnOnce(AsyncInvocation<'call>) -> Outcome<'call>,
    ) -> Result<AnyValue, Failure> {
        let outcome = body(AsyncInvocation(&mut self, PhantomData)).await;
        let outcome = outcome.map(|output| (output.value, output.ty));
        outcome.and_then(|(output, ty)| self.release(output, ty)).map_err(|error| Failure {
            error,
            recover: Box::new(|error| Box::pin(self.recover(error))),
        })
    }

    /// Does with a failure what the sender would have done, had the send itself failed.
    async fn recover(mut self, error: SendError) -> Result<AnyValue, Failure> {
        let Sender { takes_errors, is_polled, .. } = self.message.sender;
        if takes_errors && is_polled && cfg!(panic = "unwind") {
            throw_failure(error);
        }
        let outcome = self.answer(|invocation| match takes_errors {
            true => invocation.set_error_result(error),
            false => invocation.rescue(error),
        });
        let outcome = outcome.await.and_then(|output| self.release(output.value, output.ty));
        Ok(outcome.unwrap_or_else(|error| error.raise()))
    }

    async fn answer<'call>(
        &mut self,
        start: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
    ) -> Outcome<'call> {
        let future = self.resume(start)?;
        self.finish(future).await
    }

    async fn finish<'call>(&mut self, future: Held) -> Outcome<'call> {
        let mut future = pin!(future);
        let output = poll_fn(|context| future.poll(context)).await;
        let output = output.ok_or_else(|| self.not_send(self.result))??;
        Ok(Awaited { ty: output.ty(), value: Held::new(output), call: PhantomData })
    }

    /// Lends `start` a new invocation, and returns the future that it leaves as the result.
    fn resume(
        &mut self,
        start: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
    ) -> Result<Held, SendError> {
        let arena = Arena::new();
        let mut slots = Slots::new();
        self.lend_args(&mut slots, &arena)?;
        let Self { message, rest, args, exact, result, borrower } = self;
        if let Some(shape) = exact.take() {
            // SAFETY: see the field. The reply is for `result`, which is the shape's.
            unsafe { slots.assume_exact(shape) };
        }
        let sender = Sender { is_polled: true, ..message.sender };
        let rest = rest.as_ref().map(OwnedRest::borrow);
        let run = |invocation: &mut Invocation| {
            invocation.0.borrower = *borrower;
            invocation.0.state.is_super_send = message.is_super_send;
            invocation.0.hops.count = message.hops.restore();
            let outcome = invocation.scoped_at(rest.as_ref().map(Cursor::new), start);
            *exact = invocation.slots().exact();
            for (index, (_, value)) in args.iter_mut().enumerate() {
                *value = invocation.slots_mut().take_erased(index).map(Held::new);
            }
            outcome?;
            invocation.take_future().map(Held::new).ok_or_else(|| invocation.no_result())
        };
        Message { sender, ..message.borrow() }.invoke_erased(
            &mut slots,
            Wanted::Exactly(*result),
            run,
        )
    }

    fn lend_args<'a>(&mut self, slots: &mut Slots<'a>, arena: &'a Arena) -> Result<(), SendError> {
        let is_away = |value: &Option<Held>| value.as_ref().is_some_and(|own| own.get().is_none());
        if let Some((slot, _)) = self.args.iter().find(|(_, value)| is_away(value)) {
            return Err(self.not_send(slot.0.ty()));
        }
        for (SlotInfo(slot), value) in &mut self.args {
            match value.take().and_then(Held::into_inner) {
                Some(value) => slots.push_value(arena, value, slot.is_lendable(), slot.converter()),
                None => slots.push_moved(arena, slot.param()),
            }
        }
        Ok(())
    }

    fn release(&self, value: Held, ty: Type) -> Result<AnyValue, SendError> {
        value.into_inner().ok_or_else(|| self.not_send(ty))
    }

    #[cold]
    fn not_send(&self, ty: Type) -> SendError {
        let (selector, purpose) = (self.message.selector, "moving a hook's future between threads");
        SendError::MissingTrait { selector, ty, name: "Send", purpose }
    }
}

impl<'call> AsyncInvocation<'call> {
    /// Lends `start` the message as an ordinary [`Invocation`], and awaits the future that `start`
    /// leaves as its result. So it can read and change arguments, invoke another target, or answer
    /// with [`set_error_result`](Invocation::set_error_result).
    ///
    /// # Errors
    ///
    /// If `start` fails or sets no result, or a hook fails inside that future.
    pub async fn answer(
        &mut self,
        start: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
    ) -> Result<Awaited<'call>, SendError> {
        self.0.answer(start).await
    }

    /// The object that the message is for.
    pub fn target(&self) -> &Object {
        &self.0.message.target
    }

    /// The selector.
    pub fn selector(&self) -> Sel {
        self.0.message.selector
    }
}

impl Awaited<'_> {
    /// The output's type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The output, unless it belongs to another thread.
    pub(crate) fn value(&self) -> Option<AnyRef<'_>> {
        self.value.get().map(AnyValue::borrow)
    }
}
