//! The ways in which an expectation makes a call's result.

use std::borrow::{Borrow, Cow};
use std::ptr;
use std::sync::{Arc, Mutex};

use crate::Object;
use crate::kit::lock;
use crate::modes::{Args, Arguments, Borrowing, MethodTypes, Output};
use crate::raw::{Confined, Fn1};
use crate::sync::{Entering, ThreadStack};

pub(super) trait Answer<A: MethodTypes<R>, R>: Send + Sync {
    /// An error says why the call is refused.
    fn answer<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        this: &'s Object,
        args: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, &'static str>;
}

/// A closure of the arguments.
pub(super) struct Computed<F>(pub F);

/// A closure of the arguments that is not `Send + Sync`.
pub(super) struct Local<F: 'static>(pub Confined<F>);

impl<A: MethodTypes<R>, R, F> Answer<A, R> for Computed<F>
where
    F: for<'m, 's, 'a, 'b, 'c, 'd> Fn1<
            Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
            Output<'s, 'a, 'b, 'c, 'd, A, R>,
        > + Send
        + Sync,
{
    fn answer<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        _: &'s Object,
        args: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, &'static str> {
        Ok((self.0)(args))
    }
}

impl<A: MethodTypes<R>, R, F> Answer<A, R> for Local<F>
where
    F: for<'m, 's, 'a, 'b, 'c, 'd> Fn1<
            Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
            Output<'s, 'a, 'b, 'c, 'd, A, R>,
        >,
{
    fn answer<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        _: &'s Object,
        args: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, &'static str> {
        Ok(self.0.get().ok_or("its answer is local to another thread")?(args))
    }
}

/// A closure that changes what it has captured.
pub(super) struct Changing<F>(pub Mutex<F>);

/// A closure for one call.
pub(super) struct Once<F>(pub Mutex<Option<F>>);

/// As [`Fn1`] is to `Fn`.
pub trait FnMut1<A, R>: FnMut(A) -> R {}

/// As [`Fn1`] is to `Fn`.
pub trait FnOnce1<A, R>: FnOnce(A) -> R {}

impl<A, R, F: FnMut(A) -> R> FnMut1<A, R> for F {}
impl<A, R, F: FnOnce(A) -> R> FnOnce1<A, R> for F {}

thread_local! {
    /// The addresses of the `Changing` answers whose locks this thread holds.
    static CHANGING: ThreadStack<usize> = const { ThreadStack::new() };
}

impl<A: MethodTypes<R>, R, F> Answer<A, R> for Changing<F>
where
    F: for<'m, 's, 'a, 'b, 'c, 'd> FnMut1<
            Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
            Output<'s, 'a, 'b, 'c, 'd, A, R>,
        > + Send,
{
    fn answer<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        _: &'s Object,
        args: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, &'static str> {
        let address = ptr::from_ref(self).addr();
        match CHANGING.contains(&address) {
            true => Err("its `returning_mut` closure is already running; use `returning`"),
            false => Ok(CHANGING.enter(address, || lock(&self.0)(args))),
        }
    }
}

impl<A: MethodTypes<R>, R, F> Answer<A, R> for Once<F>
where
    F: for<'m, 's, 'a, 'b, 'c, 'd> FnOnce1<
            Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
            Output<'s, 'a, 'b, 'c, 'd, A, R>,
        > + Send,
{
    fn answer<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        _: &'s Object,
        args: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, &'static str> {
        let answer = lock(&self.0).take();
        Ok(answer.ok_or("its answer was for one call, so `times` should not allow more")?(args))
    }
}

/// A value for the result to borrow from. The mock may end first, so the object keeps the value.
pub(super) struct Borrowed<V>(pub Arc<V>);

impl<A: MethodTypes<R>, R, V> Answer<A, R> for Borrowed<V>
where
    V: for<'s, 'a, 'b, 'c, 'd> Lends<'s, Output<'s, 'a, 'b, 'c, 'd, A, R>>,
{
    fn answer<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        this: &'s Object,
        _: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, &'static str> {
        Ok(<V as Lends<'s, Output<'s, 'a, 'b, 'c, 'd, A, R>>>::lend(this.keep(&self.0)))
    }
}

/// A value that a result of the type `Borrowed` can borrow from.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "the method's result, `{Borrowed}`, cannot borrow from a `{Self}`",
    note = "give what owns the result, such as a `String` for a `&str`, or use `returning`"
)]
pub trait Lends<'s, Borrowed>: Send + Sync + 'static {
    /// The result.
    fn lend(&'s self) -> Borrowed;
}

impl<'s, T: ?Sized, V: Borrow<T> + Send + Sync + 'static> Lends<'s, &'s T> for V {
    fn lend(&'s self) -> &'s T {
        self.borrow()
    }
}

impl<'s, T: ?Sized + ToOwned, V: Borrow<T> + Send + Sync + 'static> Lends<'s, Cow<'s, T>> for V {
    fn lend(&'s self) -> Cow<'s, T> {
        Cow::Borrowed(self.borrow())
    }
}

impl<'s, T, V: Lends<'s, T>> Lends<'s, Option<T>> for Option<V> {
    fn lend(&'s self) -> Option<T> {
        self.as_ref().map(V::lend)
    }
}

impl<'s, T, V: Lends<'s, T>, E: Clone + Send + Sync + 'static> Lends<'s, Result<T, E>>
    for Result<V, E>
{
    fn lend(&'s self) -> Result<T, E> {
        self.as_ref().map(V::lend).map_err(E::clone)
    }
}

/// The parameters of a method whose result has no lifetimes.
pub trait OwnsResult {}

impl<A: Args> OwnsResult for A {}
impl<P> OwnsResult for Borrowing<P> {}
