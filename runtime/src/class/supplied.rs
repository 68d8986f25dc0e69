//! What an `impl` block supplies to its class's descriptor, which another macro call emits.
//!
//! A block implements a trait, and the descriptor reads a constant of [`Supplied`] that exists only
//! where that trait does; elsewhere it finds the one in [`Unsupplied`]. Two blocks that supply one
//! thing are conflicting impls, so each trait is named for what the user should read then.
//! The class's impls of std's traits are found in the same way.

#![allow(missing_docs, reason = "public only for the macros")]

use std::error::Error;
use std::fmt::{Debug, Display};
use std::marker::PhantomData;

use super::block::Block;
use super::cache::guard_bits::GuardBit;
use crate::raw::{MethodDescriptor, View};

pub trait OnePlainImplThenMarkTheRestAsExtension {
    const BLOCK: &'static Block;
    const METHOD_COUNT: GuardBit;
}

pub trait OneInitFnPerClass {
    const INIT: fn(&Self);
}

pub trait OneDeallocFnPerClass {
    const DEALLOC: fn(&Self);
}

pub trait OneConstructorPerClass {
    const CONSTRUCTOR: &'static MethodDescriptor;
}

/// Carries an extension or category to its static, which has to be in the user's scope.
pub trait Extends<Via: ?Sized> {
    const BLOCK: Block;
}

#[derive(Debug)]
pub struct Supplied<T>(PhantomData<T>);

impl<T: OnePlainImplThenMarkTheRestAsExtension> Supplied<T> {
    pub const BLOCK: Option<&'static Block> = Some(T::BLOCK);
    pub const METHOD_COUNT: GuardBit = T::METHOD_COUNT;
}

impl<T: OneInitFnPerClass> Supplied<T> {
    pub const INIT: Option<fn(&T)> = Some(T::INIT);
}

impl<T: OneDeallocFnPerClass> Supplied<T> {
    pub const DEALLOC: Option<fn(&T)> = Some(T::DEALLOC);
}

impl<T: OneConstructorPerClass> Supplied<T> {
    pub const CONSTRUCTOR: Option<&'static MethodDescriptor> = Some(T::CONSTRUCTOR);
}

impl<T: Debug + 'static> Supplied<T> {
    pub const DEBUG: View<T, dyn Debug> = Some(|this| this);
}

impl<T: Display + 'static> Supplied<T> {
    pub const DISPLAY: View<T, dyn Display> = Some(|this| this);
}

impl<T: Error + 'static> Supplied<T> {
    pub const ERROR: View<T, dyn Error> = Some(|this| this);
}

pub trait Unsupplied<T> {
    const BLOCK: Option<&'static Block> = None;
    const METHOD_COUNT: GuardBit = 0;
    const INIT: Option<fn(&T)> = None;
    const DEALLOC: Option<fn(&T)> = None;
    const CONSTRUCTOR: Option<&'static MethodDescriptor> = None;
    const DEBUG: View<T, dyn Debug> = None;
    const DISPLAY: View<T, dyn Display> = None;
    const ERROR: View<T, dyn Error> = None;
    #[cfg(feature = "serde")]
    const WRITE: Option<super::saving::Write> = None;
    #[cfg(feature = "serde")]
    const READ: Option<super::saving::Read> = None;
}

impl<T> Unsupplied<T> for Supplied<T> {}
