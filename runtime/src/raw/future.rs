//! The futures of `async fn` methods: their types, and how untyped code polls and makes one.
//!
//! A future is polled after its send has returned, so an untyped hook that fails inside one has no
//! sender to return its error to. Instead, code that polls a message's future can *watch* it. If the
//! future is an [`ErasedFuture`], it then leaves its error in a thread-local and stays pending.

#![allow(missing_docs, reason = "the items that users name have their documentation")]

use std::cell::Cell;
use std::future::poll_fn;
use std::marker::PhantomData;
use std::pin::Pin;
use std::ptr;
use std::task::{Context, Poll, ready};

use super::confined::Sealed;
use super::{Absence, AnyValue, Confined, Raw, Type};
use crate::send::failure::catch_failure;
use crate::{SendError, StandIn};

/// What a message to an `async fn` method returns. It retains the receiver.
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
/// assert_eq!(block_on(msg_send![job, run => objrt::MethodFuture<u8>]), 7);
/// ```
pub type MethodFuture<T> = BoxFuture<'static, T>;

/// A [`MethodFuture`] that borrows its method's arguments for `'a`.
///
/// ```
/// # use objrt::{BoxFuture, prelude::*};
/// # use std::task::{Context, Poll::Ready, Waker};
/// # fn block_on<T>(mut future: impl Future<Output = T> + Unpin) -> T {
/// #     let poll = std::pin::Pin::new(&mut future).poll(&mut Context::from_waker(Waker::noop()));
/// #     if let Ready(output) = poll { output } else { unreachable!() }
/// # }
/// #[objc_protocol]
/// trait Store {
///     async fn get(&self, key: &str) -> u8;
/// }
///
/// let store = Mock::<dyn Store>::new();
/// store.stub(method!(<dyn Store>::get)).resolves(7);
/// let future: BoxFuture<'_, u8> = store.get("age");
/// assert_eq!(block_on(future), 7);
/// ```
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// The future of an `async fn` that an `unsendable` class declares.
///
/// ```
/// # use objrt::{LocalBoxFuture, prelude::*};
/// # use std::task::{Context, Poll::Ready, Waker};
/// # fn block_on<T>(mut future: impl Future<Output = T> + Unpin) -> T {
/// #     let poll = std::pin::Pin::new(&mut future).poll(&mut Context::from_waker(Waker::noop()));
/// #     if let Ready(output) = poll { output } else { unreachable!() }
/// # }
/// #[objc_class(unsendable)]
/// #[derive(Default)]
/// struct Window;
///
/// #[objc_class]
/// impl Window {
///     async fn width(&self) -> u8 { 80 }
/// }
///
/// let future: LocalBoxFuture<'_, u8> = Id::new(Window::default()).width();
/// assert_eq!(block_on(future), 80);
/// ```
pub type LocalBoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

mod sealed {
    pub trait Sealed {}

    impl<T> Sealed for super::BoxFuture<'_, T> {}
    impl<T> Sealed for super::LocalBoxFuture<'_, T> {}
}

/// A [`BoxFuture`] or a [`LocalBoxFuture`] of exactly the lifetime `'a`.
pub trait BoxedFuture<'a>: sealed::Sealed + Future + Sized {
    const IS_SEND: bool;

    fn from_send(future: impl Future<Output = Self::Output> + Send + 'a) -> Self;

    /// If `Self` is `Send`, polling it on another thread panics, and dropping it there leaks it.
    fn from_local(future: impl Future<Output = Self::Output> + 'a) -> Self;

    fn as_dyn(&mut self) -> Pin<&mut dyn Future<Output = Self::Output>>;
}

impl<'a, T> BoxedFuture<'a> for BoxFuture<'a, T> {
    const IS_SEND: bool = true;

    fn from_send(future: impl Future<Output = T> + Send + 'a) -> Self {
        Box::pin(future)
    }

    fn from_local(future: impl Future<Output = T> + 'a) -> Self {
        let mut future = Sealed::new(Box::pin(future));
        Box::pin(poll_fn(move |context| {
            let future = future.get_mut().expect(
                "the future belongs to an unsendable object, and this is not that object's thread",
            );
            future.as_mut().poll(context)
        }))
    }

    fn as_dyn(&mut self) -> Pin<&mut dyn Future<Output = T>> {
        self.as_mut()
    }
}

impl<'a, T> BoxedFuture<'a> for LocalBoxFuture<'a, T> {
    const IS_SEND: bool = false;

    fn from_send(future: impl Future<Output = T> + Send + 'a) -> Self {
        Box::pin(future)
    }

    #[inline]
    fn from_local(future: impl Future<Output = T> + 'a) -> Self {
        Box::pin(future)
    }

    fn as_dyn(&mut self) -> Pin<&mut dyn Future<Output = T>> {
        self.as_mut()
    }
}

thread_local! {
    /// The address of the future that is about to be polled by code that takes its failure.
    static WATCHED: Cell<usize> = const { Cell::new(0) };
    static FAILURE: Cell<Option<SendError>> = const { Cell::new(None) };
}

/// Polls a message's future, and takes the error of any hook that fails in it.
pub(crate) fn poll_watching<T>(
    future: Pin<&mut dyn Future<Output = T>>,
    context: &mut Context<'_>,
) -> Poll<Result<T, SendError>> {
    let has_channel = FAILURE.try_with(|_| ()).is_ok();
    WATCHED.set(if has_channel { ptr::from_ref(&*future).addr() } else { 0 });
    let _unwatch = crate::sync::Defer(|| WATCHED.set(0));
    match catch_failure(|| Ok(future.poll(context)))? {
        Poll::Ready(output) => Poll::Ready(Ok(output)),
        Poll::Pending => match FAILURE.try_with(Cell::take) {
            Ok(Some(error)) => Poll::Ready(Err(error)),
            _ => Poll::Pending,
        },
    }
}

/// Work that gives an output whose type is known only at run time.
pub(super) type Work = BoxFuture<'static, Result<AnyValue, Failure>>;

/// An error, and the work that answers the sender if nobody is watching for the error.
pub(super) struct Failure {
    pub error: SendError,
    pub recover: Box<dyn FnOnce(SendError) -> Work + Send>,
}

/// [`Work`], as the future of a message whose output is a `T`.
struct ErasedFuture<T>(Work, PhantomData<fn() -> T>);

impl<T> Future for ErasedFuture<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<T> {
        let is_watched = WATCHED.replace(0) == ptr::from_ref(&*self).addr();
        let output = ready!(poll_work(&mut self.0, is_watched, context)).into_storage();
        // SAFETY: whoever called `FutureType::write` has promised that the output is a `T`.
        Poll::Ready(unsafe { output.as_ptr().cast::<T>().read() })
    }
}

fn poll_work(work: &mut Work, is_watched: bool, context: &mut Context<'_>) -> Poll<AnyValue> {
    loop {
        match ready!(work.as_mut().poll(context)) {
            Ok(output) => return Poll::Ready(output),
            Err(Failure { error, recover }) if is_watched => {
                drop(recover);
                FAILURE.set(Some(error));
                return Poll::Pending;
            }
            Err(Failure { error, recover }) => *work = recover(error),
        }
    }
}

/// What the runtime knows of a [`BoxedFuture`].
#[derive(Clone, Copy)]
pub(crate) struct FutureType {
    pub output: Type,
    poll: unsafe fn(Raw, &mut Context<'_>, *mut ()) -> Poll<Result<(), SendError>>,
    write: unsafe fn(Work, *mut ()),
}

impl FutureType {
    /// `output` is the type of `F`'s output, and has no lifetime but the future's.
    pub(super) fn of<F: BoxedFuture<'static> + 'static>(output: Type) -> Self {
        Self {
            output,
            // SAFETY: the caller has sole use of the future, and passes room for its output.
            poll: |future, context, out| unsafe {
                poll_watching((*future.get::<F>()).as_dyn(), context)
                    .map_ok(|output| out.cast::<F::Output>().write(output))
            },
            // SAFETY: the caller passes room for an `F`.
            write: |work, out| unsafe {
                out.cast::<F>().write(F::from_send(ErasedFuture(work, PhantomData)));
            },
        }
    }

    /// # Safety
    ///
    /// `out` is room for a future of this type. `work` gives its output, and holds nothing that the
    /// future's lifetime outlasts.
    pub(super) unsafe fn write(self, work: Work, out: *mut ()) {
        // SAFETY: the caller's promise.
        unsafe { (self.write)(work, out) }
    }

    /// Writes a future that is ready with what `write` makes. The output is made when the future is
    /// polled, so it need not be `Send`.
    ///
    /// # Safety
    ///
    /// `out` is room for a future of this type, and `write` writes its output.
    pub(super) unsafe fn write_ready(
        self,
        write: impl FnOnce(*mut ()) + Send + 'static,
        out: *mut (),
    ) {
        // SAFETY: the caller's promise.
        unsafe { self.write(Box::pin(async move { Ok(AnyValue::with(self.output, write)) }), out) }
    }

    /// Writes a future of the output's stand-in, and returns whether there is one.
    ///
    /// # Safety
    ///
    /// `out` is room for a future of this type.
    #[cold]
    pub(super) unsafe fn write_stand_in(
        self,
        allowed: StandIn,
        cause: Box<dyn FnOnce() -> SendError + '_>,
        out: *mut (),
    ) -> bool {
        // SAFETY: each function was made for the output's type.
        unsafe {
            match self.output.absence() {
                Some(Absence::Empty(write)) => self.write_ready(move |out| write(out), out),
                Some(Absence::Error(error)) => {
                    let cause = cause();
                    self.write_ready(move |out| error.write(cause, out), out);
                }
                Some(Absence::Impossible) => return false,
                None if self.output.is::<()>() => self.write_ready(|_| {}, out),
                None => {
                    // Only making a default shows whether it holds an object.
                    let is_wanted = allowed == StandIn::Default;
                    return is_wanted && self.output.has_plain_default() && self.write_default(out);
                }
            }
        }
        true
    }

    /// Writes a future of the output's `Default`, and returns whether there is one.
    ///
    /// # Safety
    ///
    /// `out` is room for a future of this type.
    pub(super) unsafe fn write_default(self, out: *mut ()) -> bool {
        let Some(default) = self.output.default_fn() else { return false };
        // SAFETY: `default` was made for the output's type.
        unsafe { self.write_ready(move |out| default(out), out) };
        true
    }
}

/// A value that a `Send` future can hold across an await, whatever its type.
pub(super) enum Held {
    Sendable(SendValue),
    /// It goes back to its thread to be dropped.
    Confined(Confined<AnyValue>),
    /// It borrows, so it cannot wait for its thread, and is leaked if it drops on another.
    Sealed(Sealed<AnyValue>),
}

pub(super) struct SendValue(AnyValue);

// SAFETY: `Held::new` makes one only of a type that is known to be `Send`.
unsafe impl Send for SendValue {}

impl Held {
    pub fn new(value: AnyValue) -> Self {
        match (value.ty().is_send(), value.ty().is_borrowing()) {
            (true, _) => Self::Sendable(SendValue(value)),
            (false, false) => Self::Confined(Confined::new(value)),
            (false, true) => Self::Sealed(Sealed::new(value)),
        }
    }

    /// The value, unless it belongs to another thread.
    pub fn get(&self) -> Option<&AnyValue> {
        match self {
            Self::Sendable(value) => Some(&value.0),
            Self::Confined(value) => value.get(),
            Self::Sealed(value) => value.get(),
        }
    }

    /// Moves the value out, unless it belongs to another thread.
    pub fn into_inner(self) -> Option<AnyValue> {
        match self {
            Self::Sendable(value) => Some(value.0),
            Self::Confined(value) => value.into_inner().ok(),
            Self::Sealed(mut value) => value.take(),
        }
    }

    /// Polls the future that this holds. Gives `None` if that belongs to another thread.
    pub fn poll(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<AnyValue, SendError>>> {
        let Some(value) = self.get() else { return Poll::Ready(None) };
        let future = value.ty().future().expect("only a future is polled");
        let output = super::Storage::new(future.output);
        // SAFETY: `self` is borrowed mutably, and if the poll succeeds it has written the output.
        unsafe {
            let outcome = ready!((future.poll)(value.raw(), context, output.as_ptr()));
            Poll::Ready(Some(outcome.map(|()| output.assume_init())))
        }
    }
}
