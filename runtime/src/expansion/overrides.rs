//! Finding an ancestor's method by its Rust name, at compile time.
//!
//! A macro sees one block, so it leaves the search to the compiler. Each method implements
//! [`Declares`] under a hash of its name, and a [`Search`] derefs from class to superclass until
//! `find` resolves. That works across crates, and for private and class methods.

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;
use std::ops::Deref;

use super::declared::Declares;
use crate::class::block::MethodDescriptor;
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
    Marker<T, (S, PhantomData<Via>)>,
);

#[derive(Debug)]
pub struct NotFound;

/// What a search gives before the signatures are compared. That is a step of its own because most
/// searches find nothing, and each trait in play makes all of them slower to compile.
#[derive(Debug)]
pub struct Candidate<T: ?Sized, const NAME: u64, S, Via: ?Sized, Own>(
    Marker<T, (S, Own, PhantomData<Via>)>,
);

/// Tried first at each class, because its receiver needs no autoref. So a class's own method is
/// found even where one of its protocols has another of that name.
pub trait FindOwn<S, Block> {
    type Output;

    fn find(self) -> Self::Output;
}

impl<T, const NAME: u64, S, Block, Own> FindOwn<S, Block> for Search<T, NAME, Own>
where
    T: Declares<NAME, S, [Block]>,
{
    type Output = Candidate<T, NAME, S, [Block], Own>;

    #[inline(always)]
    fn find(self) -> Self::Output {
        Candidate(PhantomData)
    }
}

pub trait Find<S, Via: ?Sized> {
    type Output;

    fn find(&self) -> Self::Output;
}

impl<T, const NAME: u64, S, Via, Own> Find<S, Via> for Search<T, NAME, Own>
where
    T: ?Sized + Declares<NAME, S, Via>,
    Via: ?Sized,
{
    type Output = Candidate<T, NAME, S, Via, Own>;

    #[inline(always)]
    fn find(&self) -> Self::Output {
        Candidate(PhantomData)
    }
}

impl<const NAME: u64, Own> Search<Top, NAME, Own> {
    #[inline(always)]
    pub fn find(self) -> NotFound {
        NotFound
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

/// Tried when the inherent `compare` does not apply.
pub trait Compare {
    type Output;

    fn compare(self) -> Self::Output;
}

impl<T: ?Sized, const NAME: u64, S, Via: ?Sized, Own> Compare for Candidate<T, NAME, S, Via, Own> {
    type Output = Found<T, NAME, S, Via, false>;

    #[inline(always)]
    fn compare(self) -> Self::Output {
        Found(PhantomData)
    }
}

impl NotFound {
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

/// What a search gave, as a type.
pub trait Outcome {
    /// A constant cannot run a search, so it takes this, with the type that the search would give.
    const VALUE: Self;
    const VERDICT: Verdict;
}

impl<T, const NAME: u64, S, Via, const SAME: bool> Outcome for Found<T, NAME, S, Via, SAME>
where
    T: ?Sized + Declares<NAME, S, Via>,
    Via: ?Sized,
{
    const VALUE: Self = Self(PhantomData);
    const VERDICT: Verdict = Verdict { found: Some(&T::METHOD), is_same: SAME };
}

impl Outcome for NotFound {
    const VALUE: Self = Self;
    const VERDICT: Verdict = Verdict { found: None, is_same: false };
}

/// What a search gave, as a value.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    found: Option<&'static MethodDescriptor>,
    is_same: bool,
}

pub const fn verdict<O: Outcome>(outcome: O) -> Verdict {
    std::mem::forget(outcome);
    O::VERDICT
}

impl Verdict {
    /// Fails to compile unless a method with this `selector` may stand below what was found.
    #[track_caller]
    pub const fn may_override(self, selector: &str) {
        let Some(inherited) = self.found else { return };
        if !self.is_same {
            refuse(&[
                "this method overrides one with another signature; rename it, or write `",
                inherited.source,
                "`",
            ]);
        } else if !same_text(inherited.selector, selector) {
            refuse(&[
                "this method has the selector `",
                selector,
                "`, but overrides one whose selector is `",
                inherited.selector,
                "`; rename it, or add `#[selector(\"",
                inherited.selector,
                "\")]`",
            ]);
        }
    }

    /// The check for a method that is marked `#[overrides]`.
    #[track_caller]
    pub const fn must_override(self, selector: &str) {
        assert!(
            self.found.is_some(),
            "no superclass has a method of this name; correct the name, or remove `#[overrides]`"
        );
        self.may_override(selector);
    }

    /// The check for a method whose body has `super.name(..)`.
    #[track_caller]
    pub const fn calls_super(self, selector: &str) {
        assert!(
            self.found.is_some(),
            "this method calls `super`, but no superclass has a method of its name; for one that \
             is resolved or forwarded, write `msg_send![super, ..]`"
        );
        self.may_override(selector);
    }

    /// The selector that a protocol gives a method. If it has no such method the compiler says so,
    /// and `fallback` keeps that the only error.
    pub const fn selector_or(self, fallback: &'static str) -> &'static str {
        match self.found {
            Some(method) => method.selector,
            None => fallback,
        }
    }
}

const fn same_text(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (rest_a, rest_b);
    }
    a.is_empty() && b.is_empty()
}

/// Panics with the concatenation of `parts`, which `format!` cannot do in a constant.
#[track_caller]
const fn refuse(mut parts: &[&str]) {
    let mut buffer = [0; 2048];
    let mut len = 0;
    while let [part, rest @ ..] = parts
        && len + part.len() <= buffer.len()
    {
        let (_, free) = buffer.split_at_mut(len);
        free.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
        len += part.len();
        parts = rest;
    }
    if let Ok(message) = str::from_utf8(buffer.split_at(len).0) {
        panic!("{}", message);
    }
}
