//! A value of any type that a message can carry.

#![allow(unsafe_code)]

use std::fmt;

use crate::types::any_value::AnyValue;
use crate::{Id, Referent, Type};

/// Any argument or result of a message, owned. A value of up to three words is stored in place.
pub struct Value(AnyValue);

// SAFETY: every constructor requires, or checks, that the type is `Send + Sync`.
unsafe impl Send for Value {}
// SAFETY: as above.
unsafe impl Sync for Value {}

impl Value {
    /// Wraps any value.
    #[inline]
    pub fn new<T: Send + Sync + 'static>(value: T) -> Self {
        Self(AnyValue::new(value))
    }

    /// Gives `value` back unless its type is known to be `Send + Sync`.
    #[inline]
    pub(crate) fn from_erased(value: AnyValue) -> Result<Self, AnyValue> {
        match value.ty().known(|facts| &facts.thread_safe) {
            Some(()) => Ok(Self(value)),
            None => Err(value),
        }
    }

    /// Takes what [`Arguments::send`](crate::dispatch::invocation::owned::Arguments::send) gave.
    #[inline]
    pub(crate) fn from_reply(reply: Option<AnyValue>) -> Self {
        let value =
            reply.map(|value| Self::from_erased(value).expect("the reply checked the type"));
        value.unwrap_or_else(|| Self::new(()))
    }

    #[inline]
    pub(crate) fn as_erased(&self) -> &AnyValue {
        &self.0
    }

    #[inline]
    pub(crate) fn into_erased(self) -> AnyValue {
        self.0
    }

    /// The type of what is inside.
    #[inline]
    pub fn ty(&self) -> Type {
        self.0.ty()
    }

    /// What is inside, as a `T`. An `Id` can be taken as any class that its object is of.
    ///
    /// # Errors
    ///
    /// Gives `self` back if it holds another type.
    #[inline]
    pub fn downcast<T: 'static>(self) -> Result<T, Self> {
        self.0.downcast().map_err(Self)
    }
}

macro_rules! from {
    ($($ty:ty),*) => {$(
        impl From<$ty> for Value {
            #[inline]
            fn from(value: $ty) -> Self {
                Self::new(value)
            }
        }
    )*};
}

from!((), bool, char, f32, f64, String);
from!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::new(text.to_owned())
    }
}

impl<T: ?Sized + Referent<Fields: Send + Sync>> From<Id<T>> for Value {
    fn from(object: Id<T>) -> Self {
        Self::new(object)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
