//! What a class's descriptor has of the class's own `Serialize` and `Deserialize`.

#![allow(missing_docs, reason = "public only for the macros")]

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize, de::DeserializeOwned};

#[cfg(feature = "serde")]
use super::supplied::Supplied;
#[cfg(feature = "serde")]
use crate::{ClassType, Id, Object};

/// Gives nothing on a thread that may not use the object.
#[cfg(feature = "serde")]
pub type Write = fn(&Object) -> Option<&dyn erased_serde::Serialize>;

/// Places the object, and stops short of `#[init]`, which has to see the class that was named.
#[cfg(feature = "serde")]
pub type Read = fn(&mut dyn erased_serde::Deserializer<'_>) -> erased_serde::Result<Id<Object>>;

#[derive(Clone, Copy, Debug)]
pub struct Saving {
    #[cfg(feature = "serde")]
    pub write: Option<Write>,
    #[cfg(feature = "serde")]
    pub read: Option<Read>,
}

impl Saving {
    pub const NONE: Self = Self {
        #[cfg(feature = "serde")]
        write: None,
        #[cfg(feature = "serde")]
        read: None,
    };
}

#[cfg(feature = "serde")]
impl<T: ClassType + Serialize> Supplied<T> {
    pub const WRITE: Option<Write> = Some(|object| Some(object.downcast_ref::<T>()?));
}

#[cfg(feature = "serde")]
impl<T: ClassType + DeserializeOwned> Supplied<T> {
    pub const READ: Option<Read> = Some(|input| place_new::<T>(input));
}

#[cfg(feature = "serde")]
pub(crate) fn place_new<'de, T: ClassType + Deserialize<'de>>(
    input: &mut dyn erased_serde::Deserializer<'de>,
) -> erased_serde::Result<Id<Object>> {
    Ok(Id::place(T::deserialize(input)?).into_object())
}

/// The [`Saving`] of a class.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __saving {
    ($class:ty) => {
        $crate::__private::Saving {
            write: $crate::__private::Supplied::<$class>::WRITE,
            read: $crate::__private::Supplied::<$class>::READ,
        }
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __saving {
    ($class:ty) => {
        $crate::__private::Saving::NONE
    };
}
