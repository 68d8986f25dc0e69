//! Moving one value between C and a thunk, where the compiler knows its type.
//!
//! The value may be a number, a raw pointer, a struct, a selector, a class or an object.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use super::ownership::{self, RawId};
use crate::encoding::Derived;
use crate::raw::{Mode, Opt, Own, Ref};
use crate::{Class, ClassType, Encode, Id, Referent, Sel};

/// A parameter that a thunk can take. It admits no more than `Crossing::receive` does.
pub trait FromC: Mode {
    type C;

    /// Converts C's value, or gives `None` if the Rust type cannot hold it.
    ///
    /// # Safety
    ///
    /// The type has a `Crossing`, and an object stays alive for `'a`.
    unsafe fn from_c<'a>(value: &Self::C) -> Option<Self::Value<'a>>;
}

/// A result that a thunk can give. Zero is a valid `C`.
pub trait IntoC: 'static {
    type C;

    fn into_c(self) -> Self::C;
}

macro_rules! unchanged {
    ($([$($generics:tt)*] $ty:ty),* $(,)?) => {$(
        from_c!([$($generics)*] Own<$ty>, |value: $ty| Some(value));
        into_c!([$($generics)*] $ty, |value| -> $ty { value });
    )*};
}

macro_rules! from_c {
    ([$($generics:tt)*] $mode:ty, |$value:ident: $c:ty| $convert:expr) => {
        impl<$($generics)*> FromC for $mode {
            type C = $c;

            #[inline(always)]
            #[allow(unused_unsafe)]
            unsafe fn from_c<'a>(&$value: &$c) -> Option<Self::Value<'a>> {
                // SAFETY: the caller's promise.
                unsafe { $convert }
            }
        }
    };
}

macro_rules! into_c {
    ([$($generics:tt)*] $ty:ty, |$value:ident| -> $c:ty $convert:block) => {
        impl<$($generics)*> IntoC for $ty {
            type C = $c;

            #[inline(always)]
            fn into_c(self) -> $c {
                let $value = self;
                $convert
            }
        }
    };
}

unchanged! {
    [] bool, [] f32, [] f64,
    [] i8, [] i16, [] i32, [] i64, [] isize,
    [] u8, [] u16, [] u32, [] u64, [] usize,
    [T: Encode + 'static] *const T, [T: Encode + 'static] *mut T,
}

impl<T: Derived + 'static> FromC for Own<T> {
    type C = MaybeUninit<T>;

    #[inline(always)]
    unsafe fn from_c<'a>(value: &Self::C) -> Option<Self::Value<'a>> {
        // SAFETY: a derived type has a crossing only if it is plain, and has nothing to drop.
        Some(unsafe { value.assume_init_read() })
    }
}

from_c!([] Own<Sel>, |value: Option<Sel>| value);
from_c!([] Own<Option<Sel>>, |value: Option<Sel>| Some(value));
from_c!([] Own<Option<Class>>, |value: RawId| or_nil(value, |own| Own::<Class>::from_c(&own)));
from_c!([] Own<Class>, |value: RawId| ownership::borrow(value)?.as_class());
from_c!([T: ClassType] Ref<T>, |value: RawId| ownership::borrow(value)?.downcast_ref());
from_c!([T: ClassType] Opt<T>, |value: RawId| or_nil(value, |own| Ref::<T>::from_c(&own)));
from_c!([T: ?Sized + Referent] Own<Id<T>>, |value: RawId| {
    ownership::borrow(value).filter(|own| own.is_placed())?.retain().downcast().ok()
});
from_c!([T: ?Sized + Referent] Own<Option<Id<T>>>, |value: RawId| {
    or_nil(value, |own| Own::<Id<T>>::from_c(&own))
});

into_c!([](), |value| -> () { value });
into_c!([T: Derived + 'static] T, |value| -> MaybeUninit<T> { MaybeUninit::new(value) });
into_c!([] Sel, |value| -> Option<Sel> { Some(value) });
into_c!([] Class, |value| -> Option<Class> { Some(value) });
into_c!([] Option<Sel>, |value| -> Option<Sel> { value });
into_c!([] Option<Class>, |value| -> Option<Class> { value });
into_c!([T: ?Sized + 'static] Id<T>, |value| -> RawId { Some(ownership::give(value)) });
into_c!([T: ?Sized + 'static] Option<Id<T>>, |value| -> RawId { value.map(ownership::give) });

#[inline(always)]
fn or_nil<T>(value: RawId, convert: impl FnOnce(RawId) -> Option<T>) -> Option<Option<T>> {
    value.map_or(Some(None), |_| convert(value).map(Some))
}
