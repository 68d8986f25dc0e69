//! Which future an `async fn` method returns, and what typed hooks and mocks do with one.

#![allow(missing_docs, reason = "the items that users name have their documentation")]

use std::future;

use crate::raw::{BoxedFuture, OutputAt};
use crate::{BoxFuture, LocalBoxFuture};

/// Says whether a class is unsendable, or whether a method's future is a [`LocalBoxFuture`].
#[derive(Debug)]
pub struct Threads<const IS_LOCAL: bool>;

pub trait Boxes {
    type Future<'a, T>;

    const IS_LOCAL: bool;
}

impl Boxes for Threads<false> {
    type Future<'a, T> = BoxFuture<'a, T>;

    const IS_LOCAL: bool = false;
}

impl Boxes for Threads<true> {
    type Future<'a, T> = LocalBoxFuture<'a, T>;

    const IS_LOCAL: bool = true;
}

/// A [`BoxFuture`], or a [`LocalBoxFuture`] if an `unsendable` class is the first to declare the
/// method.
pub type FutureOf<'a, T, Threads> = <Threads as Boxes>::Future<'a, T>;

impl Threads<false> {
    #[inline(always)]
    pub fn boxed<'a, F: Future + Send + 'a>(future: F) -> BoxFuture<'a, F::Output> {
        Box::pin(future)
    }
}

impl Threads<true> {
    /// The result is `Send` if a protocol or a sendable ancestor has declared the method.
    #[inline(always)]
    pub fn boxed<'a, B: BoxedFuture<'a>>(future: impl Future<Output = B::Output> + 'a) -> B {
        B::from_local(future)
    }
}

/// The output of an `async fn` whose types are `A` and `R`.
///
/// ```
/// # use {objrt::modes::*, std::any::TypeId};
/// assert_eq!(TypeId::of::<AwaitedOutput<(), objrt::MethodFuture<u8>>>(), TypeId::of::<u8>());
/// ```
pub type AwaitedOutput<'s, 'a, 'b, 'c, 'd, A, R> = <A as AwaitedAt<'s, 'a, 'b, 'c, 'd, R>>::Awaited;

/// The compiler infers a closure's parameters through one associated type, but not through two.
pub trait AwaitedAt<'s, 'a, 'b, 'c, 'd, R> {
    type Awaited;
}

impl<'s, 'a, 'b, 'c, 'd, A, R> AwaitedAt<'s, 'a, 'b, 'c, 'd, R> for A
where
    A: OutputAt<'s, 'a, 'b, 'c, 'd, R, Output: Future>,
{
    type Awaited = <A::Output as Future>::Output;
}

/// The future of an `async fn` method.
#[diagnostic::on_unimplemented(message = "this is only for an `async fn` method")]
pub trait AsyncResult: Future {
    #[doc(hidden)]
    fn inspect(self, inspect: impl FnOnce(&mut Self::Output) + Send + 'static) -> Self;
}

/// An [`AsyncResult`] that can hold an output which has been made already.
#[diagnostic::on_unimplemented(
    message = "this is only for an `async fn` method whose output is `Send`, or of an unsendable class"
)]
pub trait Resolves: AsyncResult {
    #[doc(hidden)]
    fn ready(output: Self::Output) -> Self;
}

macro_rules! async_results {
    ($($future:ident $(: $bound:ident)?),*) => {$(
        impl<'a, T: 'a> AsyncResult for $future<'a, T> {
            fn inspect(self, inspect: impl FnOnce(&mut T) + Send + 'static) -> Self {
                Box::pin(async move {
                    let mut output = self.await;
                    inspect(&mut output);
                    output
                })
            }
        }

        impl<'a, T: 'a $(+ $bound)?> Resolves for $future<'a, T> {
            fn ready(output: T) -> Self {
                Box::pin(future::ready(output))
            }
        }
    )*};
}

async_results!(BoxFuture: Send, LocalBoxFuture);

/// A future that [`Resolves`] to a `T`.
pub trait Ready<T> {
    fn ready_with(output: T) -> Self;
}

impl<F: Resolves> Ready<F::Output> for F {
    fn ready_with(output: F::Output) -> Self {
        Self::ready(output)
    }
}
