//! Signatures that borrow: how their lifetimes are spelled as types, and erased.
//!
//! A type with lifetimes in it cannot be a type argument of a `static`, so a signature spells it as
//! a [`Family`]: a function pointer type whose result is that type at any lifetimes. There are six:
//!
//! | Lifetime | Is that of |
//! |---|---|
//! | `'m` | the message: a plain `&T` or `&mut T` argument, which nothing can keep |
//! | `'s` | the receiver |
//! | `'a` to `'d` | anything else that an argument borrows |
//!
//! Code that users write sees [`Arguments`] and [`Output`] at the real lifetimes, and must work for
//! all of them. In between, a send handles the same bits under [`Erased`] types, in which each
//! lifetime is `'static`. That is not true, so three rules keep it from mattering:
//!
//! - A family that uses a lifetime has a [`Type`] that no Rust type is equal to. So an invocation
//!   cannot read, replace or copy such a value.
//! - A shape records how its parts share lifetimes, and fits only a shape that shares them alike.
//! - Code that borrows from its receiver runs only on the object that the sender named, and only for
//!   a sender that has named the same types.
//!
//! The one piece of code outside `raw` that holds erased values is `send/miss.rs`, which passes them
//! on and does nothing else.

#![allow(missing_docs, reason = "the items that users name have their documentation")]

use std::any::TypeId;
use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop};

use super::{Args, Code, Invariant, Mode, Mut, Opt, Own, Ref, Slot, Slots, Type};
use crate::Sel;
use crate::raw::shape::{Param, Passing, Shape};

pub(super) mod sealed {
    pub trait Family {}
    pub trait Parameter {}
    pub trait Parameters {}
    pub trait MethodTypes<R> {}
}

#[derive(Debug)]
pub struct Lifetimes<'s, 'a, 'b, 'c, 'd>(Invariant<(&'s (), &'a (), &'b (), &'c (), &'d ())>);

/// The family `fn(&()) -> &T`, in which every lifetime that `T` elides is the `N`th, counting from
/// `'s`. Elision finds the lifetimes that a path or an alias hides, which a macro cannot see.
#[derive(Debug)]
pub struct One<const N: u8, F>(Invariant<F>);

/// The family `for<..> fn(Lifetimes<..>) -> *const T`, for a `T` that has several lifetimes.
#[derive(Debug)]
pub struct Many<F>(Invariant<F>);

pub trait Pointer {
    type To: ?Sized;
}

impl<T: ?Sized> Pointer for &T {
    type To = T;
}

impl<T: ?Sized> Pointer for *const T {
    type To = T;
}

pub trait At<'s, 'a, 'b, 'c, 'd> {
    type Type: ?Sized;
}

macro_rules! families {
    ($($family:ty: $input:ty,)*) => {$(
        impl<F> sealed::Family for $family {}

        // `F::Output` is `P`, but under a binder the compiler sees that only when written so.
        impl<'s, 'a, 'b, 'c, 'd, F: FnOnce($input) -> P, P: Pointer> At<'s, 'a, 'b, 'c, 'd>
            for $family
        {
            type Type = <F::Output as Pointer>::To;
        }
    )*};
}

families! {
    One<0, F>: &'s (),
    One<1, F>: &'a (),
    One<2, F>: &'b (),
    One<3, F>: &'c (),
    One<4, F>: &'d (),
    Many<F>: Lifetimes<'s, 'a, 'b, 'c, 'd>,
}

/// A type at every choice of its lifetimes.
pub trait Family:
    sealed::Family + for<'s, 'a, 'b, 'c, 'd> At<'s, 'a, 'b, 'c, 'd> + 'static
{
}

impl<F> Family for F where
    F: sealed::Family + for<'s, 'a, 'b, 'c, 'd> At<'s, 'a, 'b, 'c, 'd> + 'static
{
}

pub trait SizedFamily:
    Family + for<'s, 'a, 'b, 'c, 'd> At<'s, 'a, 'b, 'c, 'd, Type: Sized>
{
}

impl<F: Family + for<'s, 'a, 'b, 'c, 'd> At<'s, 'a, 'b, 'c, 'd, Type: Sized>> SizedFamily for F {}

pub type Member<'s, 'a, 'b, 'c, 'd, F> = <F as At<'s, 'a, 'b, 'c, 'd>>::Type;
pub(super) type Static<F> = Member<'static, 'static, 'static, 'static, 'static, F>;

/// Makes a `TypeId` that no type outside this file has.
struct Private<T>(T);

impl Type {
    /// The type of a family's members, which is an ordinary one if they have no lifetimes.
    ///
    /// A function pointer type's `TypeId` tells its lifetimes apart, whatever they are called.
    pub(super) fn of_family<F: Family>() -> Self {
        type Of<F> = for<'s, 'a, 'b, 'c, 'd> fn(&'s (), *const Member<'s, 'a, 'b, 'c, 'd, F>);
        type WithoutReceiver<F> =
            for<'s, 'a, 'b, 'c, 'd> fn(&(), *const Member<'s, 'a, 'b, 'c, 'd, F>);
        let (id, at_static) = (TypeId::of::<Private<Of<F>>>(), Self::of::<Static<F>>());
        if id == TypeId::of::<Private<fn(&(), *const Static<F>)>>() {
            return at_static;
        }
        let borrows_receiver = id != TypeId::of::<Private<WithoutReceiver<F>>>();
        // SAFETY: a family's members differ only in lifetimes, and no other type has this id.
        unsafe { at_static.borrowing(id, borrows_receiver) }
    }

    pub(super) fn of_sized_family<F: SizedFamily>() -> Self {
        Self::of_family::<F>().with_layout(Self::sized::<Static<F>>().layout())
    }
}

/// A parameter whose type has lifetimes of its own: a [`Mode`] around a family of types.
#[derive(Debug)]
pub struct Lent<M>(Invariant<M>);

impl<M> Lent<M> {
    #[doc(hidden)]
    pub const NEW: Self = Self(PhantomData);
}

/// `Implied` says that the other lifetimes outlive `'m`, which a bound cannot do under `for<..>`.
pub trait ValueAt<'m, 's, 'a, 'b, 'c, 'd, Implied = &'m Lifetimes<'s, 'a, 'b, 'c, 'd>> {
    type Value;
}

/// A [`Mode`], or a [`Lent`] one.
pub trait Parameter:
    sealed::Parameter + for<'m, 's, 'a, 'b, 'c, 'd> ValueAt<'m, 's, 'a, 'b, 'c, 'd> + 'static
{
    type Static: Mode;

    fn describe() -> Param;
}

impl<M: Mode> sealed::Parameter for M {}
impl<M> sealed::Parameter for Lent<M> {}

impl<'m, 's, 'a, 'b, 'c, 'd, M: Mode> ValueAt<'m, 's, 'a, 'b, 'c, 'd> for M {
    type Value = M::Value<'m>;
}

impl<M: Mode> Parameter for M {
    type Static = M;

    fn describe() -> Param {
        M::param()
    }
}

macro_rules! lent_modes {
    ($($mode:ident<$family:ident>: $value:ty = $passing:ident, $ty:ident;)*) => {$(
        impl<'m, 's, 'a, 'b, 'c, 'd, F: $family> ValueAt<'m, 's, 'a, 'b, 'c, 'd> for Lent<$mode<F>> {
            type Value = $value;
        }

        impl<F: $family> Parameter for Lent<$mode<F>> {
            type Static = $mode<Static<F>>;

            fn describe() -> Param {
                Param::new(Passing::$passing, Type::$ty::<F>())
            }
        }
    )*};
}

lent_modes! {
    Own<SizedFamily>: Member<'s, 'a, 'b, 'c, 'd, F> = Owned, of_sized_family;
    Ref<Family>: &'m Member<'s, 'a, 'b, 'c, 'd, F> = Shared, of_family;
    Mut<Family>: &'m mut Member<'s, 'a, 'b, 'c, 'd, F> = Mutable, of_family;
    Opt<Family>: Option<&'m Member<'s, 'a, 'b, 'c, 'd, F>> = Optional, of_family;
}

/// The parameters `P` of a signature that has lifetimes, and the family `F` of its result if that
/// has lifetimes too. Beside an `F`, the signature's result type is written `()`.
///
/// ```
/// # use objrt::{modes::Borrowing, *};
/// #[objc_protocol]
/// trait Named {
///     fn name(&self) -> &str;
/// }
///
/// let name: MethodRef<dyn Named, _, Borrowing<(), _>, ()> = method!(<dyn Named>::name);
/// assert!(name.signature().result().unwrap().is_borrowing());
/// ```
#[derive(Debug)]
pub struct Borrowing<P, F = ()>(Invariant<(P, F)>);

impl<P, F> Borrowing<P, F> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn of(_: P) -> Self {
        Self(PhantomData)
    }
}

/// In place of the family `F` in a [`Borrowing`]: the signature never names the receiver's lifetime,
/// so a hook's future can keep its [`AsyncNext`](crate::AsyncNext).
#[derive(Debug)]
pub struct Retaining<F>(Invariant<F>);

/// A list of parameters: an [`Args`], or a [`Borrowing`].
pub trait Parameters:
    sealed::Parameters + for<'m, 's, 'a, 'b, 'c, 'd> ValuesAt<'m, 's, 'a, 'b, 'c, 'd> + 'static
{
    #[doc(hidden)]
    type Static: Args;

    #[doc(hidden)]
    const DESCRIBED: &'static [fn() -> Param];

    /// Whether the type leaves room for lifetimes. If not, nothing has to ask a shape.
    #[doc(hidden)]
    const MAY_BORROW: bool;
}

pub trait ValuesAt<'m, 's, 'a, 'b, 'c, 'd, Implied = &'m Lifetimes<'s, 'a, 'b, 'c, 'd>> {
    type Tuple;
}

/// The arguments for the parameters `A`, as a tuple. For an [`Args`], this is `A::Values<'m>`.
///
/// ```
/// # use {objrt::modes::*, std::any::TypeId};
/// assert_eq!(TypeId::of::<Arguments<(Ref<str>, Own<u8>)>>(), TypeId::of::<(&str, u8)>());
/// ```
pub type Arguments<'m, 's, 'a, 'b, 'c, 'd, A> = <A as ValuesAt<'m, 's, 'a, 'b, 'c, 'd>>::Tuple;

impl<A: Args> sealed::Parameters for A {}
impl<P, F> sealed::Parameters for Borrowing<P, F> {}

impl<'m, 's, 'a, 'b, 'c, 'd, A: Args> ValuesAt<'m, 's, 'a, 'b, 'c, 'd> for A {
    type Tuple = A::Values<'m>;
}

impl<A: Args> Parameters for A {
    type Static = A;

    const DESCRIBED: &'static [fn() -> Param] = A::PARAMS;
    const MAY_BORROW: bool = false;
}

macro_rules! borrowing {
    ($($param:ident $_value:ident $_index:tt)*) => {
        impl<'m, 's, 'a, 'b, 'c, 'd, $($param: Parameter,)* F> ValuesAt<'m, 's, 'a, 'b, 'c, 'd>
            for Borrowing<($($param,)*), F>
        {
            type Tuple = ($(<$param as ValueAt<'m, 's, 'a, 'b, 'c, 'd>>::Value,)*);
        }

        impl<$($param: Parameter,)* F: 'static> Parameters for Borrowing<($($param,)*), F> {
            type Static = ($($param::Static,)*);

            const DESCRIBED: &'static [fn() -> Param] = &[$($param::describe),*];
            const MAY_BORROW: bool = true;
        }
    };
}

super::for_each_arity!(borrowing);

pub trait OutputAt<'s, 'a, 'b, 'c, 'd, R> {
    type Output;
}

/// The result of a method whose types are `A` and `R`. For an [`Args`], this is `R`.
///
/// ```
/// # use {objrt::modes::*, std::any::TypeId};
/// assert_eq!(TypeId::of::<Output<(Ref<str>,), bool>>(), TypeId::of::<bool>());
/// ```
pub type Output<'s, 'a, 'b, 'c, 'd, A, R> = <A as OutputAt<'s, 'a, 'b, 'c, 'd, R>>::Output;

/// The parameters of a method whose result is written `R`, whether or not it borrows.
///
/// Code that is generic over all methods has this bound, and names their values as [`Arguments`] and
/// [`Output`]. Code that has [`Args`] instead is simpler, and takes only methods with no lifetimes.
///
/// ```
/// # use objrt::{bounds::Referent, modes::*, *};
/// fn refuse<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static>(
///     method: MethodRef<T, S, A, R>,
/// ) -> Hook {
///     Hook::try_new(method, |_, _, _| Err(SendError::other("no")))
/// }
/// let _token = refuse(method!(Object::hash)).install().unwrap();
/// assert!(try_msg_send![Id::new(Object::new()), hash => u64].is_err());
/// ```
pub trait MethodTypes<R>:
    sealed::MethodTypes<R> + Parameters + for<'s, 'a, 'b, 'c, 'd> OutputAt<'s, 'a, 'b, 'c, 'd, R>
{
    /// What a [`Next`](crate::Next) needs to know of how long the receiver lives.
    type Receiver<'s>: Outlives<'s>;

    #[doc(hidden)]
    type StaticOutput: 'static;

    #[doc(hidden)]
    fn result() -> Type;
}

pub trait Outlives<'s> {}

impl Outlives<'_> for () {}
impl<'s, 'longer: 's> Outlives<'s> for &'longer () {}

macro_rules! method_types {
    ($([$($generics:tt)*] $params:ty, $result:ty: $receiver:ty, $output:ty, $ty:expr;)*) => {$(
        impl<$($generics)*> sealed::MethodTypes<$result> for $params where Self: Parameters {}

        impl<'s, 'a, 'b, 'c, 'd, $($generics)*> OutputAt<'s, 'a, 'b, 'c, 'd, $result> for $params {
            type Output = $output;
        }

        impl<$($generics)*> MethodTypes<$result> for $params where Self: Parameters {
            type Receiver<'s> = $receiver;
            type StaticOutput = Output<'static, 'static, 'static, 'static, 'static, Self, $result>;

            fn result() -> Type {
                $ty
            }
        }
    )*};
}

method_types! {
    [A: Args, R: 'static] A, R: (), R, Type::sized::<R>();
    [P, R: 'static] Borrowing<P>, R: &'s (), R, Type::sized::<R>();
    [P, F: SizedFamily] Borrowing<P, F>, ():
        &'s (), Member<'s, 'a, 'b, 'c, 'd, F>, Type::of_sized_family::<F>();
    [P, F: SizedFamily] Borrowing<P, Retaining<F>>, ():
        (), Member<'s, 'a, 'b, 'c, 'd, F>, Type::of_sized_family::<F>();
}

/// One type for each signature, however it was spelled: with a lifetime named, elided or hidden.
pub type Canonical<A, R> = for<'m, 's, 'a, 'b, 'c, 'd> fn(
    &'s (),
    Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    *const Output<'s, 'a, 'b, 'c, 'd, A, R>,
);

type CanonicalParameters<A> =
    for<'m, 's, 'a, 'b, 'c, 'd> fn(&'s (), Arguments<'m, 's, 'a, 'b, 'c, 'd, A>);

impl Shape {
    pub(crate) fn of_method<A: MethodTypes<R>, R: 'static>() -> &'static Self {
        Self::of::<Erased<A, R>, A::StaticOutput>()
    }
}

/// The parameters `A` with every lifetime but `'m` made `'static`, and with their true shape.
/// Nothing outside `raw` can name it, or be given its values by a function that does.
pub(super) struct Erased<A, R>(Invariant<(A, R)>);

impl<A, R> Clone for Erased<A, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A, R> Copy for Erased<A, R> {}

impl<A, R> super::abi::sealed::Sealed for Erased<A, R> {}

impl<A: MethodTypes<R>, R: 'static> Args for Erased<A, R> {
    type Values<'m> = <A::Static as Args>::Values<'m>;
    type Function<T, Out> = <A::Static as Args>::Function<T, Out>;

    const PARAMS: &'static [fn() -> Param] = A::DESCRIBED;
    const MAY_BORROW: bool = A::MAY_BORROW;

    fn shape<Out: 'static>() -> &'static Shape {
        assert!(TypeId::of::<Out>() == TypeId::of::<A::StaticOutput>());
        let result = A::result();
        let sharing = match result.is_borrowing() {
            true => TypeId::of::<Canonical<A, R>>(),
            false => TypeId::of::<CanonicalParameters<A>>(),
        };
        let shape = Shape::intern(A::DESCRIBED, result, Some(sharing));
        let knows_receiver = size_of::<A::Receiver<'static>>() > 0;
        assert!(knows_receiver || !shape.borrows_receiver, "a `Retaining` signature borrows");
        shape
    }

    #[inline(always)]
    unsafe fn call<Out>(code: Code, this: *const (), values: Self::Values<'_>, sel: Sel) -> Out {
        // SAFETY: the caller's promise.
        unsafe { A::Static::call(code, this, values, sel) }
    }

    #[inline(always)]
    unsafe fn lend(values: *mut Self::Values<'_>, params: &[Param], slots: &mut Slots<'_>) {
        // SAFETY: the caller's promise.
        unsafe { A::Static::lend(values, params, slots) }
    }

    #[inline(always)]
    unsafe fn read<'m>(slots: *const Slot) -> Self::Values<'m> {
        // SAFETY: the caller's promise.
        unsafe { A::Static::read(slots) }
    }

    #[inline(always)]
    unsafe fn code_of<T, Out, F>(closure: &F) -> Code
    where
        F: for<'m> Fn(&'m T, Self::Values<'m>, Sel) -> Out + Sync,
    {
        // SAFETY: the caller's promise.
        unsafe { A::Static::code_of(closure) }
    }
}

pub(super) type ErasedValues<'m, A> = <<A as Parameters>::Static as Args>::Values<'m>;

/// Gives a value other lifetimes.
///
/// # Safety
///
/// The types differ only in lifetimes, and the value is used as this module's rules allow.
#[inline(always)]
pub(super) unsafe fn relabel<From, To>(value: From) -> To {
    // SAFETY: the caller's promise.
    unsafe { mem::transmute_copy(&ManuallyDrop::new(value)) }
}

// A bound may not have a lifetime that appears only in the result of an `Fn`, or only inside
// associated types. As parameters of these traits, the same types are allowed.
macro_rules! closures {
    ($($name:ident($($input:ident),*);)*) => {$(
        pub trait $name<$($input,)* R>: Fn($($input),*) -> R {}

        impl<$($input,)* R, F: Fn($($input),*) -> R> $name<$($input,)* R> for F {}
    )*};
}

closures! {
    Fn1(A);
    Fn2(A, B);
    Fn3(A, B, C);
}

/// A method's body, as a closure of the receiver, the arguments and the selector.
pub trait Body<T: 'static, A: MethodTypes<R>, R>:
    for<'m, 's, 'a, 'b, 'c, 'd> Fn3<
        &'s T,
        Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
        Sel,
        Output<'s, 'a, 'b, 'c, 'd, A, R>,
    >
{
}

impl<T: 'static, A: MethodTypes<R>, R, F> Body<T, A, R> for F where
    F: for<'m, 's, 'a, 'b, 'c, 'd> Fn3<
            &'s T,
            Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
            Sel,
            Output<'s, 'a, 'b, 'c, 'd, A, R>,
        >
{
}

/// `body` under its erased types. It has the size of `body`.
///
/// # Safety
///
/// The closure is called only as code of the shape of `A` and `R`.
#[inline(always)]
pub(super) unsafe fn erase_body<T: 'static, A: MethodTypes<R>, R, F: Body<T, A, R>>(
    body: F,
) -> impl for<'m> Fn(&'m T, ErasedValues<'m, A>, Sel) -> A::StaticOutput {
    // SAFETY: `body` works for all lifetimes, and so for those that its sender has.
    move |this, values, selector| unsafe { relabel(body(this, relabel(values), selector)) }
}
