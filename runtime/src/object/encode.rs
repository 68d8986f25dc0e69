//! The encodings of `id`, `Class` and `SEL`.

#![allow(unsafe_code)]

use crate::encoding::{Encode, Encoding};
use crate::{Class, Id, Sel};

macro_rules! nullable_pointers {
    ($([$($generics:tt)*] $ty:ty => $variant:ident,)*) => {$(
        // SAFETY: each is `repr(transparent)` over a pointer that is never null.
        unsafe impl<$($generics)*> Encode for $ty {
            fn encoding() -> Encoding {
                Encoding::$variant
            }
        }

        // SAFETY: `None` is therefore the null pointer.
        unsafe impl<$($generics)*> Encode for Option<$ty> {
            fn encoding() -> Encoding {
                Encoding::$variant
            }
        }
    )*};
}

nullable_pointers! {
    [T: ?Sized] Id<T> => Object,
    [] Class => Class,
    [] Sel => Sel,
}
