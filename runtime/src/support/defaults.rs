//! Letting the search for an ancestor's method find a default that a protocol gave that ancestor.
//!
//! A block that adopts a protocol cannot know which methods have defaults. So it says that its
//! class has every one that the protocol [`Provides`], and a search asks about those only when the
//! class declares no method of the name.

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;

use super::declared::{Declares, Table};
use super::overrides::{Candidate, Find, Search};
use crate::raw::MethodDescriptor;

/// The protocol `Self` has a default for its method `NAME`.
pub trait Provides<const NAME: u64> {}

/// The protocol that the block `Via` adopts has a default for `NAME`, with the signature `S`.
pub trait HasDefault<Via, const NAME: u64, S> {
    const METHOD: MethodDescriptor;
}

/// Declares the defaults of the class `T`.
#[derive(Debug)]
pub struct Defaulted<T>(PhantomData<T>);

impl<T, Via> Table<Via> for Defaulted<T> {
    const NAMES: &'static [u64] = &[];
    const METHODS: &'static [MethodDescriptor] = &[];
}

impl<T: HasDefault<Via, NAME, S>, const NAME: u64, S, Via> Declares<NAME, S, Via> for Defaulted<T> {
    const METHOD: MethodDescriptor = T::METHOD;
}

/// Tried second at each class, because its receiver needs an autoref.
impl<T: HasDefault<Via, NAME, S>, const NAME: u64, S, Via> Find<S, Via> for &Search<T, NAME> {
    type Output = Candidate<Defaulted<T>, NAME, S, Via, ()>;

    #[inline(always)]
    fn find_method(self) -> Self::Output {
        Candidate(PhantomData)
    }
}
