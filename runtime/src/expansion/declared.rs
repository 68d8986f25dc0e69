//! The methods of an `impl` block, as the type system sees them.
//!
//! A block lists its methods once, in a [`Table`], and ties each one's name to its signature with
//! an empty impl of [`Declares`]. The rest is provided here, which keeps an expansion small.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr;

use crate::class::block::{MethodDescriptor, This};
use crate::class::cache::guard_bits::GuardBit;
use crate::class::data::ClassData;
use crate::dispatch::site::{Site, TypedSite};
use crate::types::abi::Args;
use crate::{ClassType, Object};

/// The methods that one block gives `Self`. `Via` is the block's protocol or category, or a
/// slice of a type made for it, which satisfies the orphan rule.
///
/// # Safety
///
/// The three lists are in one order, and no other table has these sites.
pub unsafe trait Table<Via: ?Sized> {
    /// The hashes of the methods' Rust names.
    const NAMES: &'static [u64];
    const METHODS: &'static [MethodDescriptor];

    fn sites() -> &'static [MethodSite] {
        &[]
    }
}

/// `Self` has a method whose name hashes to `NAME`, with the signature `S`.
///
/// # Safety
///
/// No other impl has this `NAME` and `Via`, unless the table has the name twice. Any code of the
/// method has the signature `S`, and takes `Self`, or a class object if `S` says so.
pub unsafe trait Declares<const NAME: u64, S, Via: ?Sized>: Table<Via> {
    const INDEX: usize = position(Self::NAMES, NAME);
    const METHOD: MethodDescriptor = Self::METHODS[Self::INDEX];

    /// A typed call that could not be made directly.
    #[inline(always)]
    #[track_caller]
    fn send(to: &Object, values: <S::Args as Args>::Values<'_>) -> S::Result
    where
        S: MethodType,
    {
        let site = ptr::from_ref(&Self::sites()[Self::INDEX].0);
        // SAFETY: a `TypedSite` is a transparent `Site`. Only this fn reaches a `MethodSite`, and
        // by the two traits' contracts it always does so with the same types.
        unsafe { &*site.cast::<TypedSite<S::Args, S::Result>>() }.call(to, values)
    }
}

/// The parts of a signature: `(Instance or Meta, Args, Result)`.
pub trait MethodType {
    type Args: Args;
    type Result: 'static;
}

impl<S, A: Args, R: 'static> MethodType for (S, A, R) {
    type Args = A;
    type Result = R;
}

const fn position(names: &[u64], name: u64) -> usize {
    let (mut at, mut found) = (0, None);
    while at < names.len() {
        if names[at] == name {
            assert!(found.is_none(), "two methods' names have the same hash; rename one");
            found = Some(at);
        }
        at += 1;
    }
    found.expect("a declared method is in its table")
}

/// The site of one method's typed calls.
#[derive(Debug)]
pub struct MethodSite(Site);

impl MethodSite {
    pub const fn for_each<const N: usize>(methods: &[MethodDescriptor]) -> [Self; N] {
        let mut sites = [const { Self(Site::new("")) }; N];
        let mut at = 0;
        while at < N {
            sites[at] = Self(Site::new(methods[at].selector));
            at += 1;
        }
        sites
    }
}

/// Makes the descriptors of methods whose receiver is a `T`. A block names its class once, here,
/// so that one that is no class is one error.
#[derive(Debug)]
pub struct Describer<T>(PhantomData<T>);

impl<T: ClassType> Describer<T> {
    pub const BOTH: (Self, Describer<ClassData>) = (Self(PhantomData), Describer(PhantomData));
}

impl<T: This> Describer<T> {
    #[track_caller]
    pub const fn defined<A: Args, R: 'static>(
        &self,
        body: A::Function<T, R>,
        selector: &'static str,
        bit: GuardBit,
        text: [&'static str; 3],
    ) -> MethodDescriptor {
        MethodDescriptor::new::<T, A, R>(Some(body), selector, bit, text)
    }

    #[track_caller]
    pub const fn declared<A: Args, R: 'static>(
        &self,
        selector: &'static str,
        bit: GuardBit,
        text: [&'static str; 3],
    ) -> MethodDescriptor {
        MethodDescriptor::new::<T, A, R>(None, selector, bit, text)
    }
}
