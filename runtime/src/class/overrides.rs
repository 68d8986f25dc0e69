//! Finding an ancestor's method by its Rust name, at compile time.
//!
//! A macro sees one block, so it leaves the search to the compiler. Each method implements
//! [`Declares`] under a hash of its name, and a [`Search`] derefs from class to superclass until
//! `find` resolves. That works across crates, and for private and class methods.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Deref;

use super::block::MethodDescriptor;
use crate::object::traits::{ClassType, Referent};

/// Marks the signature of an instance method: `(Instance, A, R)`.
#[derive(Debug)]
pub struct Instance;

/// Marks the signature of a class method: `(Meta, A, R)`.
#[derive(Debug)]
pub struct Meta;

/// The superclass of a root class, where every search ends.
#[derive(Debug)]
pub struct Top;

/// `Self` has a method whose name hashes to `NAME`, with the signature `S`. `Via` is the protocol
/// or category that it belongs to, which satisfies the orphan rule.
///
/// # Safety
///
/// Any code in `METHOD` has the signature `S`, and takes `Self`, or a class object under [`Meta`].
pub unsafe trait Declares<const NAME: u64, S, Via: ?Sized = ()> {
    const METHOD: MethodDescriptor;
}

type Marker<T, S> = PhantomData<fn(&T, S) -> (&T, S)>;

/// Looks in `T` and its ancestors for the method `NAME`, hoping for the signature `S`.
#[derive(Debug)]
pub struct Search<T: ?Sized, const NAME: u64, S>(Marker<T, S>);

impl<T: ?Sized, const NAME: u64, S> Search<T, NAME, S> {
    pub const NEW: Self = Self(PhantomData);
}

impl<T: ?Sized, const NAME: u64, S> Clone for Search<T, NAME, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized, const NAME: u64, S> Copy for Search<T, NAME, S> {}

impl<T: ?Sized + Referent, const NAME: u64, S> Deref for Search<T, NAME, S> {
    type Target = Search<T::Parent, NAME, S>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &Search(PhantomData)
    }
}

/// The method is in `T`, with the signature `S`. `SAME` says whether that was the one hoped for.
#[derive(Debug)]
pub struct Found<T: ?Sized, const NAME: u64, S, Via: ?Sized, const SAME: bool>(
    Marker<T, (S, PhantomData<Via>)>,
);

#[derive(Debug)]
pub struct NotFound;

/// Tried first at each class, because its receiver needs no autoref.
pub trait FindSame<Via: ?Sized> {
    type Output;
    fn find(self) -> Self::Output;
}

pub trait FindOther<S, Via: ?Sized> {
    type Output;
    fn find(self) -> Self::Output;
}

impl<T, const NAME: u64, S, Via> FindSame<Via> for Search<T, NAME, S>
where
    T: ?Sized + Declares<NAME, S, Via>,
    Via: ?Sized,
{
    type Output = Found<T, NAME, S, Via, true>;

    #[inline(always)]
    fn find(self) -> Self::Output {
        Found(PhantomData)
    }
}

impl<T, const NAME: u64, S, Other, Via> FindOther<Other, Via> for &Search<T, NAME, S>
where
    T: ?Sized + Declares<NAME, Other, Via>,
    Via: ?Sized,
{
    type Output = Found<T, NAME, Other, Via, false>;

    #[inline(always)]
    fn find(self) -> Self::Output {
        Found(PhantomData)
    }
}

/// An inherent fn goes before either trait's, so a class's own method is found even where one of
/// its protocols has another of that name.
impl<T: ClassType + Declares<NAME, S>, const NAME: u64, S> Search<T, NAME, S> {
    #[inline(always)]
    pub fn find(self) -> Found<T, NAME, S, (), true> {
        Found(PhantomData)
    }
}

impl<const NAME: u64, S> Search<Top, NAME, S> {
    #[inline(always)]
    pub fn find(self) -> NotFound {
        NotFound
    }
}

/// The method `NAME` that the category `Via` gives the class `T`.
pub fn in_category<T: Declares<NAME, S, Via>, const NAME: u64, S, Via: ?Sized>()
-> Found<T, NAME, S, Via, false> {
    Found(PhantomData)
}

/// What a search gave, as constants.
pub trait Outcome {
    const METHOD: Option<MethodDescriptor>;
    const SAME: bool;
}

impl<T, const NAME: u64, S, Via, const SAME: bool> Outcome for Found<T, NAME, S, Via, SAME>
where
    T: ?Sized + Declares<NAME, S, Via>,
    Via: ?Sized,
{
    const METHOD: Option<MethodDescriptor> = Some(T::METHOD);
    const SAME: bool = SAME;
}

impl Outcome for NotFound {
    const METHOD: Option<MethodDescriptor> = None;
    const SAME: bool = false;
}

/// Why a method must have an ancestor's to override.
#[derive(Clone, Copy, Debug)]
pub enum Expects {
    Nothing,
    Overrides,
    Super,
}

/// Fails to compile unless a method with this `selector` may stand below what `search` finds.
#[track_caller]
pub const fn check_override<O: Outcome>(_search: fn() -> O, selector: &str, expects: Expects) {
    match (O::METHOD, expects) {
        (None, Expects::Nothing) => {}
        (None, Expects::Overrides) => refuse(&[
            "this method is marked `#[overrides]`, but no superclass has a method of its name",
        ]),
        (None, Expects::Super) => refuse(&[
            "this method calls `super`, but no superclass has a method of its name; ",
            "for one that is resolved or forwarded, write `msg_send![super, ..]`",
        ]),
        (Some(inherited), _) if !O::SAME => refuse(&[
            "this method overrides one with another signature; rename it, or write `",
            inherited.source,
            "`",
        ]),
        (Some(inherited), _) if !same_text(inherited.selector, selector) => refuse(&[
            "this method has the selector `",
            selector,
            "`, but overrides one whose selector is `",
            inherited.selector,
            "`; rename it, or add `#[selector(\"",
            inherited.selector,
            "\")]`",
        ]),
        _ => {}
    }
}

/// The selector that a protocol gives a method. If it has no such method the compiler says so,
/// and `fallback` keeps that the only error.
pub const fn selector_of<O: Outcome>(_search: fn() -> O, fallback: &'static str) -> &'static str {
    match O::METHOD {
        Some(method) => method.selector,
        None => fallback,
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
