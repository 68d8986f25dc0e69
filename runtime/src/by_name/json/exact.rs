//! A deserializer that holds each number to the [rules](super::numbers) for its type.
//!
//! serde refuses `500.0` as an integer, and makes floats with `as`: `1e300` becomes an infinite
//! `f32`, and a large integer loses its last digits. [`Exact`] wraps each part of a deserializer,
//! so that the rules apply at any depth.

use std::cell::Cell;
use std::fmt;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::numbers::{to_f32, to_f64};
use crate::types::number::Numeric;

/// A deserializer, or a part of one, that applies the rules.
///
/// The flag is raised when a number is read with no type named, so that no rule could be applied.
pub(super) struct Exact<'a, T>(pub T, pub &'a Cell<bool>);

/// The visitor of an integer, which is given a whole float as the integer that it equals.
pub(super) struct Whole<V>(pub V);

/// Methods that pass their arguments on, and wrap their visitor.
macro_rules! wrap_visitors {
    ($($method:ident($($arg:ident: $ty:ty),*))*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($arg: $ty,)* visitor: V) -> Result<V::Value, Self::Error> {
            self.0.$method($($arg,)* Exact(visitor, self.1))
        }
    )*};
}

macro_rules! read_integers {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
            self.0.$method(Whole(visitor))
        }
    )*};
}

type Names = &'static [&'static str];

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Exact<'_, D> {
    type Error = D::Error;

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_f32(to_f32(&Deserialize::deserialize(self.0)?).map_err(Error::custom)?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_f64(to_f64(&Deserialize::deserialize(self.0)?).map_err(Error::custom)?)
    }

    read_integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    wrap_visitors! {
        deserialize_any() deserialize_bool() deserialize_char() deserialize_unit()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_seq() deserialize_map()
        deserialize_identifier() deserialize_ignored_any()
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: Names)
        deserialize_enum(name: &'static str, variants: Names)
    }
}

macro_rules! pass_scalars {
    ($($method:ident($($value:ident: $ty:ty)?))*) => {$(
        #[inline]
        fn $method<E: Error>(self, $($value: $ty)?) -> Result<Self::Value, E> {
            self.0.$method($($value)?)
        }
    )*};
}

macro_rules! flag_numbers {
    ($($method:ident($ty:ty))*) => {$(
        #[inline]
        fn $method<E: Error>(self, number: $ty) -> Result<Self::Value, E> {
            self.1.set(true);
            self.0.$method(number)
        }
    )*};
}

macro_rules! wrap_containers {
    ($($method:ident($access:ident))*) => {$(
        #[inline]
        fn $method<A: $access<'de>>(self, access: A) -> Result<Self::Value, A::Error> {
            self.0.$method(Exact(access, self.1))
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Exact<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    // These are all that a `serde_json::Value` visits with.
    pass_scalars! {
        visit_unit() visit_none() visit_bool(value: bool)
        visit_str(value: &str) visit_string(value: String)
    }

    flag_numbers!(visit_f64(f64) visit_i64(i64) visit_i128(i128) visit_u64(u64) visit_u128(u128));

    wrap_containers! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_map(MapAccess) visit_enum(EnumAccess)
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Whole<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    pass_scalars! {
        visit_i64(value: i64) visit_i128(value: i128) visit_u64(value: u64) visit_u128(value: u128)
    }

    #[cold]
    fn visit_f64<E: Error>(self, float: f64) -> Result<V::Value, E> {
        let number = float.into();
        if let Some(integer) = u64::from_number(number) {
            self.0.visit_u64(integer)
        } else if let Some(integer) = i64::from_number(number) {
            self.0.visit_i64(integer)
        } else if let Some(integer) = u128::from_number(number) {
            self.0.visit_u128(integer)
        } else if let Some(integer) = i128::from_number(number) {
            self.0.visit_i128(integer)
        } else {
            self.0.visit_f64(float)
        }
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Exact<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Exact(deserializer, self.1))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Exact<'_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.0.next_element_seed(Exact(seed, self.1))
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Exact<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.0.next_key_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.0.next_value_seed(Exact(seed, self.1))
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'a, 'de, A: EnumAccess<'de>> EnumAccess<'de> for Exact<'a, A> {
    type Error = A::Error;
    type Variant = Exact<'a, A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        self.0.variant_seed(seed).map(|(name, variant)| (name, Exact(variant, self.1)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Exact<'_, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.0.newtype_variant_seed(Exact(seed, self.1))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.0.struct_variant(fields, Exact(visitor, self.1))
    }

    wrap_visitors!(tuple_variant(len: usize));
}
