//! From what a search found to what `method!`, `class_call!` and `super.other(..)` give.
//!
//! A macro cannot tell whether `Point` hides a lifetime, so it spells every such type as a family.
//! Here the compiler is asked, and a family with no lifetime becomes the plain type again. So a
//! `MethodRef` is [`Borrowing`] only if its method does borrow.

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;
use std::sync::OnceLock;

use super::declared::Declares;
use super::method_ref::{MethodRef, Subject};
use super::overrides::{Async, Found, Meta};
use crate::raw::{
    Args, Arguments, Borrowing, Inherited, Lent, MethodTypes, Mode, Mut, One, Opt, Output, Own,
    Ref, Side, Site, for_each_arity,
};
use crate::send::receiver::Destination;
use crate::send::site::learn_nothing;
use crate::{ClassType, Referent};

/// A search that found a method.
#[diagnostic::on_unimplemented(
    message = "there is no such method",
    label = "not a method of this class or protocol, or of a superclass",
    note = "a method is a fn in an `#[objc_class]` block; a category's is `<Class as Category>::name`",
    note = "a proxy of another crate's trait has only the methods in its list",
    note = "a property needs a getter and a setter, so it cannot be `readonly`"
)]
pub trait Named: Sized {
    type Side;
    type Args: MethodTypes<Self::Result>;
    type Result: 'static;

    const SELECTOR: &'static str;

    fn types(self) -> Types<Self::Side, Self::Args, Self::Result> {
        Types(Self::SELECTOR, PhantomData)
    }

    /// What `class_call!` expands to. The site is made when the selector is known.
    #[inline(always)]
    #[track_caller]
    fn call_class<'m, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm, C: ClassType>(
        self,
        site: &OnceLock<Site>,
        values: Arguments<'m, 'static, 'a, 'b, 'c, 'd, Self::Args>,
    ) -> Output<'static, 'a, 'b, 'c, 'd, Self::Args, Self::Result>
    where
        Self::Side: IsClassMethod,
    {
        let site = site.get_or_init(|| Site::new(Self::SELECTOR));
        let class = Destination::object(&C::class().data().object);
        site.msg_send::<Self::Args, Self::Result>(class, None, values, learn_nothing)
    }

    /// `super.name(..)` in a method of the class `C` that has another name.
    #[inline(always)]
    #[track_caller]
    fn call_super<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm, C: ClassType>(
        self,
        site: &Site,
        this: &'s <Self::Side as Side<C>>::This,
        values: Arguments<'m, 's, 'a, 'b, 'c, 'd, Self::Args>,
    ) -> Output<'s, 'a, 'b, 'c, 'd, Self::Args, Self::Result>
    where
        Self: Inherited<C>,
        Self::Side: Side<C>,
    {
        site.call_super::<C, Self::Side, Self, Self::Args, Self::Result>(self, this, values)
    }
}

#[diagnostic::on_unimplemented(
    message = "this is an instance method",
    label = "call it on an object, as `object.name(..)`"
)]
pub trait IsClassMethod {}

#[diagnostic::do_not_recommend]
impl IsClassMethod for Meta {}

#[diagnostic::do_not_recommend]
impl IsClassMethod for Async<Meta> {}

#[diagnostic::do_not_recommend]
impl<T, const NAME: u64, S, A: MethodTypes<R>, R: 'static, Via> Named
    for Found<T, NAME, (S, A, R), Via, false>
where
    T: ?Sized + Declares<NAME, (S, A, R), Via>,
    Via: ?Sized,
{
    type Side = S;
    type Args = A;
    type Result = R;

    const SELECTOR: &'static str = T::METHOD.selector;
}

/// A method's selector, side, parameters and result.
#[derive(Debug)]
pub struct Types<S, A, R>(&'static str, PhantomData<(S, A, R)>);

/// A family whose members are all one type. The compiler finds no `T` for any other, because `T`
/// would have to name the function pointer's own lifetime.
pub trait Constant {
    type Type: ?Sized + 'static;
}

impl<const N: u8, T: ?Sized + 'static> Constant for One<N, fn(&()) -> &T> {
    type Type = T;
}

/// A parameter, or a list of them, that turns out to have no lifetimes.
pub trait Plain {
    type Type;
}

macro_rules! plain_modes {
    ($($mode:ident $(: $bound:ident)?),*) => {$(
        impl<T: ?Sized + 'static $(+ $bound)?> Plain for $mode<T> {
            type Type = Self;
        }

        impl<F: Constant$(<Type: $bound>)?> Plain for Lent<$mode<F>> {
            type Type = $mode<F::Type>;
        }
    )*};
}

plain_modes!(Own: Sized, Ref, Mut, Opt);

macro_rules! plain_lists {
    ($($param:ident $_value:ident $_index:tt)*) => {
        impl<$($param: Plain<Type: Mode>),*> Plain for ($($param,)*) {
            type Type = ($($param::Type,)*);
        }
    };
}

for_each_arity!(plain_lists);

impl<S, P, F: Constant<Type: Sized>> Types<S, Borrowing<P, F>, ()> {
    pub fn with_plain_result(self) -> Types<S, Borrowing<P>, F::Type> {
        Types(self.0, PhantomData)
    }
}

impl<S, P: Plain<Type: Args>, R> Types<S, Borrowing<P>, R> {
    pub fn with_plain_args(self) -> Types<S, P::Type, R> {
        Types(self.0, PhantomData)
    }
}

/// What `Types` does where its inherent fns do not apply.
pub trait AsWritten: Sized {
    fn with_plain_result(self) -> Self {
        self
    }

    fn with_plain_args(self) -> Self {
        self
    }
}

impl<S, A, R> AsWritten for Types<S, A, R> {}

impl<S, A: MethodTypes<R>, R: 'static> Types<S, A, R> {
    pub fn method_ref<T: ?Sized + Referent>(self) -> MethodRef<T, S, A, R>
    where
        S: Subject<T>,
    {
        MethodRef::new(self.0)
    }
}
