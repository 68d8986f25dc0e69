//! What the runtime must know about the types of an `async fn`, to keep its arguments in a future and
//! to make and look at its output.

use std::any::TypeId;
use std::marker::PhantomData;

use super::{FamilyProbe, Probe, Unlisted, probe_program, probes};
use crate::raw::future::FutureType;
use crate::raw::lifetimes::{At, Canonical, Family, One, SizedFamily, Static, sealed};
use crate::raw::shape::{Lifetimes, Shape};
use crate::raw::{
    Arguments, BoxedFuture, Fn1, Interner, Invariant, MethodTypes, Output, Raw, Type,
};
use crate::{Id, LocalBoxFuture, MethodFuture, Param, Passing, SendError};

/// What the runtime knows of a `Result`.
#[derive(Clone, Copy)]
pub(crate) struct ResultType {
    pub error: Type,
    pub(in crate::raw) peek: unsafe fn(Raw) -> Option<Raw>,
    /// Moves an error into a result.
    pub(in crate::raw) write_error: unsafe fn(*mut (), *mut ()),
}

impl ResultType {
    /// `error` is the type of `R`'s error.
    fn of<R: Fallible>(error: Type) -> Self {
        Self {
            error,
            // SAFETY: the caller passes a pointer to a result.
            peek: |result| unsafe { &*result.get::<R>() }.error().map(|it| Raw::new(it)),
            // SAFETY: the caller gives up the error, and passes room for a result.
            write_error: |error, out| unsafe {
                out.cast::<R>().write(R::from_error(error.cast::<R::Error>().read()));
            },
        }
    }
}

/// What the runtime knows of a reference whose lifetime is a signature's, and whose pointee has none.
#[derive(Clone, Copy)]
pub(crate) struct Referent {
    pub param: Param,
    pub(in crate::raw) peek: unsafe fn(Raw) -> Option<Raw>,
}

/// Asks about the families of an `async fn`'s arguments, and of the future that it returns.
#[doc(hidden)]
#[macro_export]
macro_rules! __learn_async {
    ($($arg:ty),*; $future:ty) => {{
        use $crate::__private::Unimplemented as _;
        $(
            $crate::__private::FamilyProbe::<$arg>::learn_referent();
            $crate::__private::FamilyProbe::<$arg>::learn_send();
        )*
        $crate::__private::FamilyProbe::<$future>::learn_future();
        $crate::__private::FamilyProbe::<$crate::__private::OutputOf<$future>>::learn_send();
        $crate::__learn_family!($crate::__private::OutputOf<$future>);
    }};
}

/// The outputs of the futures in the family `F`.
#[derive(Debug)]
pub struct OutputOf<F>(PhantomData<F>);

impl<F> sealed::Family for OutputOf<F> {}

impl<'s, 'a, 'b, 'c, 'd, F> At<'s, 'a, 'b, 'c, 'd> for OutputOf<F>
where
    F: At<'s, 'a, 'b, 'c, 'd, Type: Future>,
{
    type Type = <F::Type as Future>::Output;
}

/// The errors of the results in the family `F`.
#[derive(Debug)]
pub struct ErrorOf<F>(PhantomData<F>);

impl<F> sealed::Family for ErrorOf<F> {}

impl<'s, 'a, 'b, 'c, 'd, F> At<'s, 'a, 'b, 'c, 'd> for ErrorOf<F>
where
    F: At<'s, 'a, 'b, 'c, 'd, Type: Fallible>,
{
    type Type = <F::Type as Fallible>::Error;
}

/// A `Result`. Nothing outside can name the trait.
pub trait Fallible: Sized {
    type Error;

    fn error(&self) -> Option<&Self::Error>;

    fn from_error(error: Self::Error) -> Self;
}

impl<T, E> Fallible for Result<T, E> {
    type Error = E;

    fn error(&self) -> Option<&E> {
        self.as_ref().err()
    }

    fn from_error(error: E) -> Self {
        Err(error)
    }
}

/// Proof that the arguments `T` outlive the future `F`.
#[derive(Debug)]
pub struct Outlasts<T, F>(Invariant<(T, F)>);

/// Compiles only where that is so. The argument brings in the bounds that `T` implies.
pub fn outlasts<'r, T: 'r, F: BoxedFuture<'r>>(_: Option<T>) -> Outlasts<T, F> {
    Outlasts(PhantomData)
}

/// The ids of the signatures whose arguments outlive their futures. This cannot be a fact of an
/// argument's [`Type`], which is the same whichever of a signature's lifetimes it has.
static OUTLASTING: Interner<TypeId> = Interner::new();

/// Records that a signature's arguments outlive its future, whatever its lifetimes are.
pub fn learn_outlasting<A: MethodTypes<R>, R>(
    proof: impl for<'m, 's, 'a, 'b, 'c, 'd> Fn1<
        Option<Arguments<'m, 's, 'a, 'b, 'c, 'd, A>>,
        Outlasts<Arguments<'m, 's, 'a, 'b, 'c, 'd, A>, Output<'s, 'a, 'b, 'c, 'd, A, R>>,
    >,
) where
    R: 'static,
{
    // A closure that never returns has this type too, and proves nothing.
    proof(None);
    let id = TypeId::of::<Canonical<A, R>>();
    OUTLASTING.intern(id, |known| *known == id, || id);
}

impl Shape {
    /// Whether the result is a future that borrows, and that every argument is known to outlive.
    pub(in crate::raw) fn args_outlive_future(&self) -> bool {
        let Lifetimes::InSeveral(id) = self.lifetimes else { return false };
        probe_program();
        OUTLASTING.get(id, |known| *known == id).is_some()
    }
}

/// A family of futures that each live for exactly the family's lifetime. Nothing outside can name the
/// trait.
pub trait Futures {
    type Static: BoxedFuture<'static> + 'static;
}

impl<F: for<'r> At<'r, 'r, 'r, 'r, 'r, Type: BoxedFuture<'r>> + 'static> Futures for F {
    type Static = Static<F>;
}

probes! {
    FamilyProbe:

    fn learn_send[F: Family + for<'s, 'a, 'b, 'c, 'd> At<'s, 'a, 'b, 'c, 'd, Type: Send>](F) {
        _ = Type::of_family::<F>().facts().send.set(());
    }

    fn learn_referent[const N: u8, T: ?Sized + 'static](One<N, fn(&()) -> &&T>)
    where [One<N, fn(&()) -> &&T>: Family]
    {
        // SAFETY: the caller passes a pointer to the reference.
        let peek = |own: Raw| Some(Raw::new::<T>(unsafe { *own.as_ref::<&T>() }));
        set_referent::<One<N, fn(&()) -> &&T>, T>(Passing::Shared, peek);
    }

    fn learn_referent[const N: u8, T: ?Sized + 'static](One<N, fn(&()) -> &&mut T>)
    where [One<N, fn(&()) -> &&mut T>: Family]
    {
        // SAFETY: as above.
        let peek = |own: Raw| Some(Raw::new::<T>(&**unsafe { own.as_ref::<&mut T>() }));
        set_referent::<One<N, fn(&()) -> &&mut T>, T>(Passing::Mutable, peek);
    }

    fn learn_referent[const N: u8, T: ?Sized + 'static](One<N, fn(&()) -> &Option<&T>>)
    where [One<N, fn(&()) -> &Option<&T>>: Family]
    {
        // SAFETY: as above.
        let peek = |own: Raw| unsafe { *own.as_ref::<Option<&T>>() }.map(|it| Raw::new::<T>(it));
        set_referent::<One<N, fn(&()) -> &Option<&T>>, T>(Passing::Optional, peek);
    }

    fn learn_result[F](F)
    where [F: Family + for<'s, 'a, 'b, 'c, 'd> At<'s, 'a, 'b, 'c, 'd, Type: Fallible>]
    {
        let result = ResultType::of::<Static<F>>(Type::of_family::<ErrorOf<F>>());
        _ = Type::of_family::<F>().facts().as_result.set(result);
    }

    /// A future that borrows. It has the one lifetime, so its output has no other.
    fn learn_future[const N: u8, F](One<N, F>)
    where [One<N, F>: SizedFamily + Futures, OutputOf<One<N, F>>: SizedFamily]
    {
        set_future::<<One<N, F> as Futures>::Static>(
            Type::of_sized_family::<One<N, F>>(),
            Type::of_sized_family::<OutputOf<One<N, F>>>(),
        );
    }
}

// These find a future behind any alias, and in a type that only `msg_send!` or `imp!` names.
probes! {
    Probe:

    /// The future is `Send`, and nothing can be done through a shared reference to it, so a
    /// `Value` may hold one.
    fn learn_structure[T: 'static](MethodFuture<T>) {
        let ty = Type::sized::<MethodFuture<T>>();
        set_future::<MethodFuture<T>>(ty, Type::sized::<T>());
        _ = ty.facts().thread_safe.set(());
    }

    fn learn_structure[T: 'static](LocalBoxFuture<'static, T>) {
        let ty = Type::sized::<LocalBoxFuture<'static, T>>();
        set_future::<LocalBoxFuture<'static, T>>(ty, Type::sized::<T>());
    }

    fn learn_default_output[T: Default + 'static](MethodFuture<T>) {
        Unlisted::<T>::learn_default();
    }

    fn learn_output[T: 'static](MethodFuture<Option<T>>) {
        Unlisted::<Option<T>>::learn_structure();
    }

    fn learn_output[T: 'static, E: From<SendError> + 'static](MethodFuture<Result<T, E>>) {
        Unlisted::<Result<T, E>>::learn_structure();
    }

    fn learn_output[T: ?Sized + crate::Referent](MethodFuture<Id<T>>) {
        Unlisted::<Id<T>>::learn_structure();
    }
}

pub(in crate::raw) fn set_result<T: 'static, E: 'static>() {
    let result = ResultType::of::<Result<T, E>>(Type::sized::<E>());
    _ = Type::sized::<Result<T, E>>().facts().as_result.set(result);
}

fn set_referent<F: Family, T: ?Sized + 'static>(
    passing: Passing,
    peek: unsafe fn(Raw) -> Option<Raw>,
) {
    let param = Param::new(passing, Type::of::<T>());
    _ = Type::of_family::<F>().facts().referent.set(Referent { param, peek });
}

/// `F` is `ty` with `'static` for its lifetime.
fn set_future<F: BoxedFuture<'static> + 'static>(ty: Type, output: Type) {
    _ = ty.facts().future.set(FutureType::of::<F>(output));
    if F::IS_SEND {
        _ = ty.facts().send.set(());
    }
}
