//! Finding an ancestor's method by its Rust name, at compile time.
//!
//! A macro sees one block, so it leaves the search to the compiler. Each method implements
//! [`Declares`] under a hash of its name, and a [`Search`] derefs from class to superclass until
//! `find_method` resolves. That works across crates, and for private and class methods.
//!
//! Every method makes a search and most find nothing, so that path has as few steps, traits and
//! type parameters as it can. The rest waits for a [`Candidate`].

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;
use std::ops::Deref;

use super::declared::Declares;
use crate::raw::{Canonical, MethodTypes, Object, Referent};

/// Marks a [`MethodRef`](crate::MethodRef) to an instance method, which takes `&self`.
///
/// ```
/// # use objrt::{modes::Instance, *};
/// let hash: MethodRef<Object, Instance, (), u64> = method!(Object::hash);
/// assert_eq!(hash.class(), Some(Object::class()));
/// ```
#[derive(Debug)]
pub struct Instance;

/// Marks a [`MethodRef`](crate::MethodRef) to a class method, which takes no `self`.
///
/// ```
/// # use objrt::{modes::Meta, *};
/// #[objc_class]
/// struct Filter;
///
/// #[objc_class]
/// impl Filter {
///     fn version() -> u32;
/// }
///
/// let version: MethodRef<Filter, Meta, (), u32> = method!(Filter::version);
/// assert_eq!(version.class(), Some(Filter::class().metaclass()));
/// ```
#[derive(Debug)]
pub struct Meta;

/// Marks a [`MethodRef`](crate::MethodRef) to an `async fn`. `Side` is [`Instance`] or [`Meta`].
///
/// ```
/// # use objrt::{modes::{Async, Instance}, *};
/// #[objc_protocol]
/// trait Job {
///     async fn run(&self) -> u8;
/// }
///
/// let run: MethodRef<dyn Job, Async<Instance>, (), MethodFuture<u8>> = method!(<dyn Job>::run);
/// assert!(run.signature().result().unwrap().is_future());
/// ```
#[derive(Debug)]
pub struct Async<Side>(PhantomData<Side>);

/// An `async fn` may override a fn that returns its future, and the other way round.
pub trait Unwrapped {
    type Side;
}

impl Unwrapped for Instance {
    type Side = Self;
}

impl Unwrapped for Meta {
    type Side = Self;
}

impl<S> Unwrapped for Async<S> {
    type Side = S;
}

/// The superclass of a root class.
#[derive(Debug)]
pub struct Top;

type Marker<T, S> = PhantomData<fn(&T, S) -> (&T, S)>;

/// Looks in `T` and its ancestors for the method `NAME`.
#[derive(Debug)]
pub struct Search<T: ?Sized, const NAME: u64>(Marker<T, ()>);

impl<T: ?Sized, const NAME: u64> Search<T, NAME> {
    pub const NEW: Self = Self(PhantomData);
}

impl<T: ?Sized, const NAME: u64> Clone for Search<T, NAME> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized, const NAME: u64> Copy for Search<T, NAME> {}

impl<T: ?Sized + Referent, const NAME: u64> Deref for Search<T, NAME> {
    type Target = Search<T::Parent, NAME>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &Search(PhantomData)
    }
}

/// Tried first at each class, because its receiver needs no autoref.
pub trait Find<S, Via: ?Sized> {
    type Output;

    fn find_method(self) -> Self::Output;
}

impl<T, const NAME: u64, S, Via> Find<S, Via> for Search<T, NAME>
where
    T: ?Sized + Declares<NAME, S, Via>,
    Via: ?Sized,
{
    type Output = Candidate<T, NAME, S, Via, ()>;

    #[inline(always)]
    fn find_method(self) -> Self::Output {
        Candidate(PhantomData)
    }
}

// Most searches end here, a step short of `Top`.
impl<const NAME: u64> Search<Object, NAME> {
    #[inline(always)]
    pub fn find_method(&self) -> NotFound {
        NotFound
    }
}

impl<const NAME: u64> Search<Top, NAME> {
    #[inline(always)]
    pub fn find_method(&self) -> NotFound {
        NotFound
    }
}

/// Whoever searches for the method `NAME` has one of that name too, with the signature `S`.
pub trait Searcher<const NAME: u64, S> {}

/// A search from outside any block has no signature to compare.
impl<const NAME: u64> Searcher<NAME, ()> for () {}

/// A signature, which is the same as another if their canonical forms are.
pub trait Comparable {
    type Form;
}

impl<S: Unwrapped, A: MethodTypes<R>, R> Comparable for (S, A, R) {
    type Form = (S::Side, Canonical<A, R>);
}

/// Searches on behalf of the block `Via` of the class `C`.
#[derive(Debug)]
pub struct ForBlock<C, Via: ?Sized>(PhantomData<(C, Via)>);

impl<C: Declares<NAME, S, Via>, Via: ?Sized, const NAME: u64, S> Searcher<NAME, S>
    for ForBlock<C, Via>
{
}

/// The same, for a method that is declared under another hash than the one that it searches for.
#[derive(Debug)]
pub struct DeclaredAs<By, const HASH: u64>(PhantomData<By>);

impl<By: Searcher<HASH, S>, const HASH: u64, const NAME: u64, S> Searcher<NAME, S>
    for DeclaredAs<By, HASH>
{
}

/// What a search gives before the method is chosen and compared with the searcher's signature,
/// `Own`.
#[derive(Debug)]
pub struct Candidate<T: ?Sized, const NAME: u64, S, Via: ?Sized, Own>(
    pub(super) Marker<T, (S, Own, PhantomData<Via>)>,
);

impl<T: Declares<NAME, S, [Block]>, const NAME: u64, S, Block> Candidate<T, NAME, S, [Block], ()> {
    /// Chooses the class's own method, where one of its protocols has another of that name.
    #[inline(always)]
    pub fn on_behalf_of<By: Searcher<NAME, Own>, Own>(
        self,
        _: PhantomData<By>,
    ) -> Candidate<T, NAME, S, [Block], Own> {
        Candidate(PhantomData)
    }
}

impl<T: ?Sized, const NAME: u64, S: Comparable, Via: ?Sized, Own: Comparable<Form = S::Form>>
    Candidate<T, NAME, S, Via, Own>
{
    #[inline(always)]
    pub fn compare(self) -> Found<T, NAME, S, Via, true> {
        Found(PhantomData)
    }
}

/// What a `Candidate` does where its inherent fns do not apply.
pub trait Otherwise<T: ?Sized, const NAME: u64, S, Via: ?Sized>: Sized {
    #[inline(always)]
    fn on_behalf_of<By: Searcher<NAME, Own>, Own>(
        self,
        _: PhantomData<By>,
    ) -> Candidate<T, NAME, S, Via, Own> {
        Candidate(PhantomData)
    }

    #[inline(always)]
    fn compare(self) -> Found<T, NAME, S, Via, false> {
        Found(PhantomData)
    }
}

impl<T: ?Sized, const NAME: u64, S, Via: ?Sized, Own> Otherwise<T, NAME, S, Via>
    for Candidate<T, NAME, S, Via, Own>
{
}

/// The method is in `T`, with the signature `S`. `SAME` says whether that is the searcher's too.
#[derive(Debug)]
pub struct Found<T: ?Sized, const NAME: u64, S, Via: ?Sized, const SAME: bool>(
    pub(super) Marker<T, (S, PhantomData<Via>)>,
);

#[derive(Debug)]
pub struct NotFound;

impl NotFound {
    #[inline(always)]
    pub fn on_behalf_of<By>(self, _: PhantomData<By>) -> Self {
        self
    }

    #[inline(always)]
    pub fn compare(self) -> Self {
        self
    }
}

/// The method `NAME` that the category `Via` gives the class `T`.
pub fn in_category<T: Declares<NAME, S, Via>, const NAME: u64, S, Via: ?Sized>()
-> Found<T, NAME, S, Via, false> {
    Found(PhantomData)
}
