//! Taking sequences, maps and `Result`s apart, and putting them together, with their types erased.
//!
//! The facts trust one thing here: a container is `Send + Sync` only if each of its `types` is.

#![allow(missing_docs, missing_debug_implementations, reason = "public only for the probes")]

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use arrayvec::ArrayVec;

use super::{AnyRef, AnyValue, Raw, Type};

pub(crate) enum Parts<P> {
    Sequence(Vec<P>),
    Map(Vec<(P, P)>),
    Result(Result<P, P>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outline {
    /// With its length, if the type fixes that.
    Sequence(Option<usize>),
    Map,
    Result,
}

/// Each fn panics unless it is given the container's own type, or parts that fit it.
pub struct Container {
    pub(crate) outline: Outline,
    /// Of a sequence's elements, or each of a tuple's; of keys and values; or of `Ok` and `Err`.
    pub(crate) types: &'static [fn() -> Type],
    pub(crate) parts: fn(AnyRef<'_>) -> Parts<AnyRef<'_>>,
    pub(crate) into_parts: fn(AnyValue) -> Parts<AnyValue>,
    pub(crate) from_parts: fn(Parts<AnyValue>) -> AnyValue,
}

impl Container {
    /// Gives the type of the part at each index.
    pub(crate) fn part_types(&self) -> impl Fn(usize) -> Type + use<> {
        let types: ArrayVec<Type, 4> = self.types.iter().map(|ty| ty()).collect();
        move |index| types[index.min(types.len() - 1)]
    }
}

/// Nothing outside can name this trait.
pub trait IsContainer: 'static {
    const CONTAINER: Container;

    /// Records any other fact that the container has, whatever it holds.
    fn learn() {}
}

const FITS: &str = "a container is given its own type, and parts that fit";

fn lent<T: 'static>(value: AnyRef<'_>) -> &T {
    value.get().expect(FITS)
}

/// [`AnyRef::of`], which looks the type up once for all.
fn lender<T: 'static>() -> impl Fn(&T) -> AnyRef<'_> {
    let ty = Type::sized::<T>();
    // SAFETY: the pointer comes from a `&T`, which the result borrows.
    move |value| unsafe { AnyRef::new(ty, Raw::new(value)) }
}

#[inline]
fn owned<T: 'static>(value: AnyValue) -> T {
    value.downcast().ok().expect(FITS)
}

fn elements(parts: Parts<AnyValue>) -> impl Iterator<Item = AnyValue> {
    let Parts::Sequence(elements) = parts else { unreachable!("{FITS}") };
    elements.into_iter()
}

macro_rules! sequences {
    ($([$($generics:tt)*] $ty:ty, $len:expr, $finish:expr;)*) => {$(
        impl<$($generics)*> IsContainer for $ty {
            const CONTAINER: Container = Container {
                outline: Outline::Sequence($len),
                types: &[Type::sized::<T>],
                parts: |all| Parts::Sequence(lent::<Self>(all).iter().map(lender()).collect()),
                into_parts: |all| {
                    let (all, ty) = (IntoIterator::into_iter(owned::<Self>(all)), Type::sized::<T>());
                    Parts::Sequence(all.map(|own| AnyValue::typed(ty, own)).collect())
                },
                from_parts: |parts| AnyValue::new::<Self>($finish(elements(parts).map(owned::<T>))),
            };
        }
    )*};
}

sequences! {
    [T: 'static] Vec<T>, None, Iterator::collect;
    [T: 'static] VecDeque<T>, None, Iterator::collect;
    [T: 'static] Box<[T]>, None, Iterator::collect;
    [T: Ord + 'static] BTreeSet<T>, None, Iterator::collect;
    [T: Eq + Hash + 'static, S: BuildHasher + Default + 'static] HashSet<T, S>, None, Iterator::collect;
    [T: 'static, const N: usize] [T; N], Some(N), |all| Vec::from_iter(all).try_into().ok().expect(FITS);
}

macro_rules! tuples {
    ($($len:literal: $($ty:ident $index:tt)*;)*) => {$(
        impl<$($ty: 'static),*> IsContainer for ($($ty,)*) {
            const CONTAINER: Container = Container {
                outline: Outline::Sequence(Some($len)),
                types: &[$(Type::sized::<$ty>),*],
                parts: |all| Parts::Sequence(vec![$(AnyRef::of(&lent::<Self>(all).$index)),*]),
                into_parts: |all| {
                    let all = owned::<Self>(all);
                    Parts::Sequence(vec![$(AnyValue::new(all.$index)),*])
                },
                from_parts: |parts| {
                    let mut parts = elements(parts);
                    AnyValue::new(($(owned::<$ty>(parts.next().expect(FITS)),)*))
                },
            };
        }
    )*};
}

tuples! {
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
}

/// A map of keys that need not be comparable, in the order in which they were given.
pub(crate) struct Entries<K, V>(pub Vec<(K, V)>);

impl<K, V> Entries<K, V> {
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    fn into_iter(self) -> impl Iterator<Item = (K, V)> {
        self.0.into_iter()
    }

    fn from_iter(entries: impl Iterator<Item = (K, V)>) -> Self {
        Self(entries.collect())
    }
}

macro_rules! maps {
    ($([$($generics:tt)*] $ty:ty;)*) => {$(
        impl<$($generics)*, V: 'static> IsContainer for $ty {
            const CONTAINER: Container = Container {
                outline: Outline::Map,
                types: &[Type::sized::<K>, Type::sized::<V>],
                parts: |map| {
                    let erase = |(key, value)| (AnyRef::of(key), AnyRef::of(value));
                    Parts::Map(lent::<Self>(map).iter().map(erase).collect())
                },
                into_parts: |map| {
                    let erase = |(key, value)| (AnyValue::new(key), AnyValue::new(value));
                    Parts::Map(owned::<Self>(map).into_iter().map(erase).collect())
                },
                from_parts: |parts| {
                    let Parts::Map(entries) = parts else { unreachable!("{FITS}") };
                    let typed = entries.into_iter().map(|(key, value)| (owned(key), owned(value)));
                    AnyValue::new(Self::from_iter(typed))
                },
            };
        }
    )*};
}

maps! {
    [K: 'static] Entries<K, V>;
    [K: Ord + 'static] BTreeMap<K, V>;
    [K: Eq + Hash + 'static, S: BuildHasher + Default + 'static] HashMap<K, V, S>;
}

impl<T: 'static, E: 'static> IsContainer for Result<T, E> {
    const CONTAINER: Container = Container {
        outline: Outline::Result,
        types: &[Type::sized::<T>, Type::sized::<E>],
        parts: |own| Parts::Result(lent::<Self>(own).as_ref().map(AnyRef::of).map_err(AnyRef::of)),
        into_parts: |own| {
            Parts::Result(owned::<Self>(own).map(AnyValue::new).map_err(AnyValue::new))
        },
        from_parts: |parts| {
            let Parts::Result(result) = parts else { unreachable!("{FITS}") };
            AnyValue::new::<Self>(result.map(owned).map_err(owned))
        },
    };

    fn learn() {
        super::facts::asynchronous::set_result::<T, E>();
    }
}
