//! Choosing the mode of each `msg_send!` argument from its type.
//!
//! Method lookup tries `pass` on [`Classify`], then on what that derefs to, so the most specific
//! rule wins. The rules go by a type's outer form, which is known even while the rest of it is
//! being inferred; asking about traits here would commit to a wrong guess.

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;
use std::ops::Deref;

use crate::raw::{Mut, Opt, Own, Ref};
use crate::{ClassType, Id};

/// References to owners, which go as what they lend.
#[derive(Debug)]
pub struct Classify<T>(PhantomData<T>);

#[derive(Debug)]
pub struct References<T>(PhantomData<T>);

#[derive(Debug)]
pub struct Values<T>(PhantomData<T>);

impl<T> Classify<T> {
    #[inline(always)]
    pub fn of(_: &T) -> Self {
        Self(PhantomData)
    }
}

impl<T> Deref for Classify<T> {
    type Target = References<T>;

    #[inline(always)]
    fn deref(&self) -> &References<T> {
        &References(PhantomData)
    }
}

impl<T> Deref for References<T> {
    type Target = Values<T>;

    #[inline(always)]
    fn deref(&self) -> &Values<T> {
        &Values(PhantomData)
    }
}

macro_rules! rules {
    ($($level:ident[$($generics:tt)*] $from:ty => $mode:ident<$pointee:ty> $to:ty, $convert:expr;)*) => {$(
        impl<'a, $($generics)*> $level<$from> {
            #[inline(always)]
            pub fn pass(&self, value: $from) -> ($mode<$pointee>, $to) {
                ($mode(PhantomData), $convert(value))
            }
        }
    )*};
}

rules! {
    Classify[] &'a String => Ref<str> &'a str, String::as_str;
    Classify[T] &'a Vec<T> => Ref<[T]> &'a [T], Vec::as_slice;
    Classify[T: ClassType] &'a Id<T> => Ref<T> &'a T, Id::deref;
    Classify[] Option<&'a String> => Opt<str> Option<&'a str>, lend;
    Classify[T] Option<&'a Vec<T>> => Opt<[T]> Option<&'a [T]>, lend;
    Classify[T: ClassType] Option<&'a Id<T>> => Opt<T> Option<&'a T>, lend;
    References[T: ?Sized] &'a T => Ref<T> &'a T, std::convert::identity;
    References[T: ?Sized] &'a mut T => Mut<T> &'a mut T, std::convert::identity;
    References[T: ?Sized] Option<&'a T> => Opt<T> Option<&'a T>, std::convert::identity;
}

impl<T> Values<T> {
    #[inline(always)]
    pub fn pass(&self, value: T) -> (Own<T>, T) {
        (Own(PhantomData), value)
    }
}

#[inline(always)]
fn lend<T: Deref>(owner: Option<&T>) -> Option<&T::Target> {
    owner.map(T::deref)
}
