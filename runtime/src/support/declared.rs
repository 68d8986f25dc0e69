//! The methods of an `impl` block, as the type system sees them.
//!
//! A block lists its methods once, in a [`Table`], and ties each one's name to its signature with
//! an empty impl of [`Declares`]. Both traits are safe, so neither is believed: whatever calls a
//! method asks its descriptor for the types, which an optimized build does at compile time.

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;

use crate::ClassType;
use crate::class::cache::guard_bits::GuardBit;
use crate::raw::{Args, Body, ClassData, MethodDescriptor, MethodTypes, This};

/// The methods that one block gives `Self`. `Via` is the block's category, or a type made for the
/// block, which is a slice unless the block adopts a protocol.
pub trait Table<Via: ?Sized> {
    /// The hashes of the methods' Rust names, in the order of `METHODS`.
    const NAMES: &'static [u64];
    const METHODS: &'static [MethodDescriptor];
    #[cfg(feature = "plugins")]
    const OUTLINE: super::outline::BlockOutline = super::outline::BlockOutline::NONE;

    fn methods() -> &'static [MethodDescriptor] {
        Self::METHODS
    }
}

/// `Self` has a method whose name hashes to `NAME`, with the signature `S`.
pub trait Declares<const NAME: u64, S, Via: ?Sized>: Table<Via> {
    const METHOD: MethodDescriptor = Self::METHODS[position(Self::NAMES, NAME)];
}

/// The index of the method whose name hashes to `name`.
pub(crate) const fn position(names: &[u64], name: u64) -> usize {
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
    pub const fn adapted<
        A: MethodTypes<R>,
        R: 'static,
        F: Body<T, A, R> + Copy + Sync + 'static,
    >(
        &self,
        body: F,
        selector: &'static str,
        bit: GuardBit,
        text: [&'static str; 3],
    ) -> MethodDescriptor {
        MethodDescriptor::adapted::<T, A, R, F>(body, selector, bit, text)
    }

    #[track_caller]
    pub const fn declared<A: MethodTypes<R>, R: 'static>(
        &self,
        selector: &'static str,
        bit: GuardBit,
        text: [&'static str; 3],
    ) -> MethodDescriptor {
        MethodDescriptor::declared::<T, A, R>(selector, bit, text)
    }
}
