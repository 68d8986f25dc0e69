//! A serializer that writes each `f32` in its shortest decimal form.
//!
//! A `serde_json::Value` holds only `f64`s, and widens with `as`. [`Shortest`] wraps a value and
//! each part of its serializer, so that an `f32` at any depth is [widened](widen) by its digits.

use serde::ser::{self, Serialize, Serializer};

use crate::types::number::widen;

pub(super) struct Shortest<T>(pub T);

type Name = &'static str;

impl<T: Serialize + ?Sized> Serialize for Shortest<&T> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Shortest(serializer))
    }
}

macro_rules! pass_scalars {
    ($($method:ident($($arg:ident: $ty:ty),*))*) => {$(
        #[inline]
        fn $method(self, $($arg: $ty),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($arg),*)
        }
    )*};
}

macro_rules! wrap_values {
    ($($method:ident($($arg:ident: $ty:ty),*))*) => {$(
        fn $method<T: Serialize + ?Sized>(self, $($arg: $ty,)* value: &T) -> Result<S::Ok, S::Error> {
            self.0.$method($($arg,)* &Shortest(value))
        }
    )*};
}

macro_rules! wrap_compounds {
    ($($method:ident($($arg:ident: $ty:ty),*) -> $compound:ident)*) => {$(
        type $compound = Shortest<S::$compound>;

        fn $method(self, $($arg: $ty),*) -> Result<Self::$compound, S::Error> {
            self.0.$method($($arg),*).map(Shortest)
        }
    )*};
}

impl<S: Serializer> Serializer for Shortest<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_f32(self, float: f32) -> Result<S::Ok, S::Error> {
        self.0.serialize_f64(widen(float))
    }

    pass_scalars! {
        serialize_i8(v: i8) serialize_i16(v: i16) serialize_i32(v: i32) serialize_i64(v: i64)
        serialize_u8(v: u8) serialize_u16(v: u16) serialize_u32(v: u32) serialize_u64(v: u64)
        serialize_i128(v: i128) serialize_u128(v: u128) serialize_f64(v: f64)
        serialize_bool(v: bool) serialize_char(v: char) serialize_str(v: &str)
        serialize_bytes(v: &[u8]) serialize_none() serialize_unit()
        serialize_unit_struct(name: Name)
        serialize_unit_variant(name: Name, index: u32, variant: Name)
    }

    wrap_values! {
        serialize_some()
        serialize_newtype_struct(name: Name)
        serialize_newtype_variant(name: Name, index: u32, variant: Name)
    }

    wrap_compounds! {
        serialize_seq(len: Option<usize>) -> SerializeSeq
        serialize_map(len: Option<usize>) -> SerializeMap
        serialize_tuple(len: usize) -> SerializeTuple
        serialize_struct(name: Name, len: usize) -> SerializeStruct
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize)
            -> SerializeTupleVariant
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize)
            -> SerializeStructVariant
    }
}

macro_rules! compounds {
    ($($compound:ident: $method:ident($($key:ident)?) $({ $($more:tt)* })?)*) => {$(
        impl<S: ser::$compound> ser::$compound for Shortest<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($key: Name,)?
                value: &T,
            ) -> Result<(), S::Error> {
                self.0.$method($($key,)? &Shortest(value))
            }

            $($($more)*)?

            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element()
    SerializeTuple: serialize_element()
    SerializeTupleStruct: serialize_field()
    SerializeTupleVariant: serialize_field()
    SerializeStruct: serialize_field(key)
    SerializeStructVariant: serialize_field(key)
    SerializeMap: serialize_value() {
        // A key becomes text, which serde_json already writes in the shortest form.
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), S::Error> {
            self.0.serialize_key(key)
        }
    }
}
