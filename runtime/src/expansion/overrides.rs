//! Finding an ancestor's method by its Rust name, at compile time.
//!
//! A macro sees one block, so it leaves the search to the compiler. Each method implements
//! [`Declares`] under a hash of its name, and a [`Search`] derefs from class to superclass until
//! `find_method` resolves. That works across crates, and for private and class methods.

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;
use std::ops::Deref;

use super::declared::Declares;
use crate::object::traits::Referent;

/// Marks the signature of an instance method: `(Instance, A, R)`.
#[derive(Debug)]
pub struct Instance;

/// Marks the signature of a class method: `(Meta, A, R)`.
#[derive(Debug)]
pub struct Meta;

/// The superclass of a root class, where every search ends.
#[derive(Debug)]
pub struct Top;

type Marker<T, S> = PhantomData<fn(&T, S) -> (&T, S)>;

/// Looks in `T` and its ancestors for the method `NAME`, on behalf of the method `Own`.
#[derive(Debug)]
pub struct Search<T: ?Sized, const NAME: u64, Own = ()>(Marker<T, Own>);

impl<T: ?Sized, const NAME: u64, Own> Search<T, NAME, Own> {
    pub const NEW: Self = Self(PhantomData);
}

impl<T: ?Sized, const NAME: u64, C, Via: ?Sized> Search<T, NAME, Declared<C, NAME, Via>> {
    /// For a method that is declared under another hash than the one that it searches for.
    pub fn declared_as<const OWN: u64>(self) -> Search<T, NAME, Declared<C, OWN, Via>> {
        Search::NEW
    }
}

impl<T: ?Sized, const NAME: u64, Own> Clone for Search<T, NAME, Own> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized, const NAME: u64, Own> Copy for Search<T, NAME, Own> {}

impl<T: ?Sized + Referent, const NAME: u64, Own> Deref for Search<T, NAME, Own> {
    type Target = Search<T::Parent, NAME, Own>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &Search(PhantomData)
    }
}

/// The method `NAME` of the class `C`, for which a search is made.
#[derive(Debug)]
pub struct Declared<C, const NAME: u64, Via: ?Sized>(PhantomData<(C, Via)>);

/// The method is in `T`, with the signature `S`. `SAME` says whether that is the searcher's too.
#[derive(Debug)]
pub struct Found<T: ?Sized, const NAME: u64, S, Via: ?Sized, const SAME: bool>(
    pub(super) Marker<T, (S, PhantomData<Via>)>,
);

#[derive(Debug)]
pub struct NotFound;

/// What a search gives before the method is chosen and the signatures are compared. Those are steps
/// of their own because most searches find nothing, and each trait in play makes all of them slower
/// to compile.
#[derive(Debug)]
pub struct Candidate<T: ?Sized, const NAME: u64, S, Via: ?Sized, Own>(
    Marker<T, (S, Own, PhantomData<Via>)>,
);

pub trait Find<S, Via: ?Sized> {
    type Output;

    fn find_method(&self) -> Self::Output;
}

impl<T, const NAME: u64, S, Via, Own> Find<S, Via> for Search<T, NAME, Own>
where
    T: ?Sized + Declares<NAME, S, Via>,
    Via: ?Sized,
{
    type Output = Candidate<T, NAME, S, Via, Own>;

    #[inline(always)]
    fn find_method(&self) -> Self::Output {
        Candidate(PhantomData)
    }
}

impl<const NAME: u64, Own> Search<Top, NAME, Own> {
    #[inline(always)]
    pub fn find_method(self) -> NotFound {
        NotFound
    }
}

impl<T: Declares<NAME, S, [Block]>, const NAME: u64, S, Block, Own>
    Candidate<T, NAME, S, [Block], Own>
{
    /// Chooses the class's own method, where one of its protocols has another of that name.
    #[inline(always)]
    pub fn prefer_own(self) -> Self {
        self
    }
}

impl<T: ?Sized, const NAME: u64, S, Via: ?Sized, C, const OWN: u64, OwnVia: ?Sized>
    Candidate<T, NAME, S, Via, Declared<C, OWN, OwnVia>>
where
    C: Declares<OWN, S, OwnVia>,
{
    #[inline(always)]
    pub fn compare(self) -> Found<T, NAME, S, Via, true> {
        Found(PhantomData)
    }
}

/// What a [`Candidate`] does where its inherent fns do not apply.
pub trait Otherwise: Sized {
    type Output;

    #[inline(always)]
    fn prefer_own(self) -> Self {
        self
    }

    fn compare(self) -> Self::Output;
}

impl<T: ?Sized, const NAME: u64, S, Via: ?Sized, Own> Otherwise
    for Candidate<T, NAME, S, Via, Own>
{
    type Output = Found<T, NAME, S, Via, false>;

    #[inline(always)]
    fn compare(self) -> Self::Output {
        Found(PhantomData)
    }
}

impl NotFound {
    #[inline(always)]
    pub fn prefer_own(self) -> Self {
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
