//! The encodings of `id`, `Class` and `SEL`.

use crate::encoding::{Encode, Encoding};
use crate::{Class, Id, Sel};

macro_rules! nullable_pointers {
    ($([$($generics:tt)*] $ty:ty => $variant:ident,)*) => {$(
        impl<$($generics)*> Encode for $ty {
            fn encoding() -> Encoding {
                Encoding::$variant
            }
        }

        impl<$($generics)*> Encode for Option<$ty> {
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
