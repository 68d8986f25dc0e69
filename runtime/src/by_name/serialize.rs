//! Writing a value whose type is known only at run time, and making plain values of any type.

use serde::de::value::Error;
use serde::ser::{self, Serialize, Serializer};

use crate::raw::AnyRef;
use crate::raw::container::Parts;
use crate::types::data::live;
use crate::{ClassType, SendError, Value};

/// Writes what is inside, as its own `Serialize` would, and an object as an `Id` is saved. Needs the
/// feature `serde`.
///
/// It fails unless a declaration, `imp!` or `=> Type` names the type and it is `Serialize`, or it is
/// a container of such types.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Erased(self.as_erased().borrow()).serialize(serializer)
    }
}

struct Erased<'a>(AnyRef<'a>);

impl Serialize for Erased<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (value, ty) = (self.0, self.0.ty());
        if let Some(value) = value.as_serialize() {
            return value.serialize(serializer);
        } else if ty.as_option().is_some() {
            return value.present().map(Self).serialize(serializer);
        } else if let Some(object) = value.object().filter(|object| object.is_placed()) {
            return object.retain().serialize(serializer);
        }
        let unknown = || ser::Error::custom(format_args!("`{ty}` is not known to be `Serialize`"));
        match (ty.as_container().ok_or_else(unknown)?.parts)(value) {
            Parts::Sequence(all) => serializer.collect_seq(all.into_iter().map(Self)),
            Parts::Map(all) => {
                serializer.collect_map(all.into_iter().map(|(key, own)| (Self(key), Self(own))))
            }
            Parts::Result(result) => result.map(Self).map_err(Self).serialize(serializer),
        }
    }
}

impl Value {
    /// A copy of `value` as plain data, in the form that JSON would give it: a struct is a
    /// [map](Self::map), and an enum is its variant's name or a map from that. An `Id` inside it
    /// stays the object that it is. Needs the feature `serde`.
    ///
    /// # Errors
    ///
    /// If the value's `Serialize` fails.
    pub fn from_serialize<T: ?Sized + Serialize>(value: &T) -> Result<Self, SendError> {
        value.serialize(Plain).map_err(SendError::other)
    }
}

type Name = &'static str;

struct Plain;

macro_rules! scalars {
    ($($method:ident($ty:ty))*) => {$(
        fn $method(self, value: $ty) -> Result<Value, Error> {
            Ok(value.to_owned().into())
        }
    )*};
}

macro_rules! compounds {
    ($($method:ident($($arg:tt: $ty:ty),*) -> $compound:ident, $variant:expr;)*) => {$(
        type $compound = Compound;

        fn $method(self, $($arg: $ty),*) -> Result<Compound, Error> {
            Ok(Compound { variant: $variant, ..Compound::default() })
        }
    )*};
}

impl Serializer for Plain {
    type Ok = Value;
    type Error = Error;
    type SerializeMap = Compound;

    scalars! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128) serialize_f32(f32) serialize_f64(f64)
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
    }

    compounds! {
        serialize_seq(_: Option<usize>) -> SerializeSeq, None;
        serialize_tuple(_: usize) -> SerializeTuple, None;
        serialize_struct(_: Name, _: usize) -> SerializeStruct, None;
        serialize_tuple_struct(_: Name, _: usize) -> SerializeTupleStruct, None;
        serialize_tuple_variant(_: Name, _: u32, name: Name, _: usize) -> SerializeTupleVariant, Some(name);
        serialize_struct_variant(_: Name, _: u32, name: Name, _: usize) -> SerializeStructVariant, Some(name);
    }

    fn serialize_map(self, len: Option<usize>) -> Result<Compound, Error> {
        let object = (len == Some(1)).then(live::take_offer).flatten();
        Ok(Compound { object: object.map(Value::from), ..Compound::default() })
    }

    fn serialize_none(self) -> Result<Value, Error> {
        Ok(Value::nil())
    }

    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Result<Value, Error> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<Value, Error> {
        Ok(Value::nil())
    }

    fn serialize_unit_struct(self, _: Name) -> Result<Value, Error> {
        Ok(Value::nil())
    }

    fn serialize_unit_variant(self, _: Name, _: u32, name: Name) -> Result<Value, Error> {
        Ok(name.into())
    }

    fn serialize_newtype_struct<T: ?Sized + Serialize>(
        self,
        _: Name,
        value: &T,
    ) -> Result<Value, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: ?Sized + Serialize>(
        self,
        _: Name,
        _: u32,
        name: Name,
        value: &T,
    ) -> Result<Value, Error> {
        Ok(Value::map([(name, value.serialize(self)?)]))
    }
}

#[derive(Default)]
struct Compound {
    variant: Option<Name>,
    keys: Vec<Value>,
    values: Vec<Value>,
    /// The object whose `Id` opened this map.
    object: Option<Value>,
}

impl Compound {
    fn finish(self, is_map: bool) -> Value {
        let content = self.object.unwrap_or_else(|| match is_map {
            true => Value::map(std::iter::zip(self.keys, self.values)),
            false => Value::new(self.values),
        });
        match self.variant {
            Some(name) => Value::map([(name, content)]),
            None => content,
        }
    }
}

macro_rules! fill {
    ($($compound:ident: $method:ident($($key:ident)?), $is_map:literal $({ $($more:tt)* })?;)*) => {$(
        impl ser::$compound for Compound {
            type Ok = Value;
            type Error = Error;

            fn $method<T: ?Sized + Serialize>(&mut self, $($key: Name,)? value: &T) -> Result<(), Error> {
                $(self.keys.push($key.into());)?
                value.serialize(Plain).map(|value| self.values.push(value))
            }

            $($($more)*)?

            fn end(self) -> Result<Value, Error> {
                Ok(self.finish($is_map))
            }
        }
    )*};
}

fill! {
    SerializeSeq: serialize_element(), false;
    SerializeTuple: serialize_element(), false;
    SerializeTupleStruct: serialize_field(), false;
    SerializeTupleVariant: serialize_field(), false;
    SerializeStruct: serialize_field(key), true;
    SerializeStructVariant: serialize_field(key), true;
    SerializeMap: serialize_value(), true {
        fn serialize_key<T: ?Sized + Serialize>(&mut self, key: &T) -> Result<(), Error> {
            key.serialize(Plain).map(|key| self.keys.push(key))
        }
    };
}
