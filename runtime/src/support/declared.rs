//! The methods of an `impl` block, as the type system sees them.
//!
//! A block lists its methods once, in a [`Table`], and ties each one's name to its signature with
//! an empty impl of [`Declares`]. Both traits are safe, so neither is believed: whatever calls a
//! method asks its descriptor for the types, which an optimized build does at compile time.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr;

use crate::class::cache::guard_bits::GuardBit;
use crate::raw::{Args, ClassData, MethodDescriptor, This};
use crate::send::site::{Site, TypedSite};
use crate::types::shape::Shape;
use crate::{ClassType, Object};

/// The methods that one block gives `Self`. `Via` is the block's category, or a type made for the
/// block, which is a slice unless the block adopts a protocol.
pub trait Table<Via: ?Sized> {
    /// The hashes of the methods' Rust names, in the order of `METHODS`.
    const NAMES: &'static [u64];
    const METHODS: &'static [MethodDescriptor];

    fn methods() -> &'static [MethodDescriptor] {
        Self::METHODS
    }
}

/// `Self` has a method whose name hashes to `NAME`, with the signature `S`.
pub trait Declares<const NAME: u64, S, Via: ?Sized>: Table<Via> {
    const METHOD: MethodDescriptor = Self::METHODS[position(Self::NAMES, NAME)];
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

/// The sites of the typed calls to a table's methods, of which there are at most `N`.
#[derive(Debug)]
pub struct Sites<T, Via: ?Sized, const N: usize>([Site; N], PhantomData<Invariant<T, Via>>);

type Invariant<T, Via> = fn(T, &Via) -> (T, &Via);

impl<T: Table<Via>, Via: ?Sized, const N: usize> Sites<T, Via, N> {
    pub const fn new(selectors: &[&'static str]) -> Self {
        let (mut sites, mut at) = ([const { Site::new("") }; N], selectors.len());
        while at > 0 {
            at -= 1;
            sites[at].selector = selectors[at];
        }
        Self(sites, PhantomData)
    }

    /// A typed call that could not be made directly.
    #[inline(always)]
    #[track_caller]
    pub fn send<const NAME: u64, A: Args, R: 'static>(
        &self,
        to: &Object,
        values: A::Values<'_>,
    ) -> R {
        let (index, shape) = const {
            let index = position(T::NAMES, NAME);
            (index, T::METHODS[index].shape)
        };
        // One function can have two addresses, so only a match settles it.
        if !is_shape_of::<A, R>(shape) {
            assert_same_shape(shape(), Shape::of::<A, R>());
        }
        let site = ptr::from_ref(&self.0[index]);
        // SAFETY: a `TypedSite` is a transparent `Site`. Only this fn reaches the site, and always
        // with the types of the same descriptor.
        unsafe { &*site.cast::<TypedSite<A, R>>() }.call(to, values)
    }
}

/// Whether `shape` is known, by its address alone, to give that of these types.
#[inline(always)]
pub(crate) fn is_shape_of<A: Args, R: 'static>(shape: fn() -> &'static Shape) -> bool {
    ptr::fn_addr_eq(shape, Shape::of::<A, R> as fn() -> &'static Shape)
}

#[cold]
fn assert_same_shape(declared: &Shape, sent: &Shape) {
    assert!(declared.is(sent), "a typed call has other types than its method");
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
