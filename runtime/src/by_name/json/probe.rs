//! Reading a type from trial input, and listening to the errors that it makes.
//!
//! serde's buffers are generic over the error type and nothing else, so errors are all that can
//! be seen of what happens in them. An untagged enum drops its variants' errors, so each is noted
//! as it is made.

use std::cell::RefCell;
use std::convert::identity;
use std::fmt::{self, Display};

use serde::de::value::{self, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeOwned, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor,
};
use serde_json::Number;

use super::exact::Whole;

/// JSON that may hold a marker, and whose fields are in any order.
pub(super) enum Probe<'a> {
    /// Bytes, which JSON never has. Each type that meets them says what it expected.
    Marker,
    /// A marker that a `serde_json::Value` lets pass: null in this many `Some`s.
    Veiled(u8),
    Null,
    Bool(bool),
    Number(Number),
    Text(&'a str),
    Key(&'a str),
    Array(Vec<Self>),
    Object(Vec<Field<'a>>),
}

pub(super) type Field<'a> = (Probe<'a>, Probe<'a>);

/// An error that was made while a probe was read.
#[derive(PartialEq)]
pub(super) enum Heard {
    /// The marker was met by a type that expected this, such as `f32` or `a sequence`.
    Reader(String),
    WholeFloat,
    Missing(&'static str),
    Length,
    /// A type's own complaint, such as that of an untagged enum when no variant matches.
    Custom,
    Mismatch,
}

pub(super) struct Trial {
    pub heard: Vec<Heard>,
    pub outcome: Result<(), Refusal>,
}

thread_local! {
    static HEARD: RefCell<Vec<Heard>> = const { RefCell::new(Vec::new()) };
}

impl Trial {
    pub fn run<T: DeserializeOwned>(probe: Probe<'_>) -> Self {
        // A `Deserialize` may itself make a call with JSON.
        let swap = |new| HEARD.try_with(|heard| heard.replace(new)).unwrap_or_default();
        let outer = swap(Vec::new());
        let outcome = T::deserialize(probe).map(drop);
        Self { heard: swap(outer), outcome }
    }

    /// What was expected by each type that met the marker.
    pub fn readers(&self) -> impl Iterator<Item = &str> {
        self.heard.iter().filter_map(Heard::reader)
    }

    /// The reader of the marker, if its error was the only one and was not dropped.
    pub fn only_reader(&self) -> Option<&str> {
        self.readers().next().filter(|_| self.heard.len() == 1 && self.outcome.is_err())
    }

    pub fn count(&self, kind: &Heard) -> usize {
        self.heard.iter().filter(|&heard| heard == kind).count()
    }
}

impl Heard {
    pub fn reader(&self) -> Option<&str> {
        if let Self::Reader(expected) = self { Some(expected) } else { None }
    }

    fn note(self, error: value::Error) -> Refusal {
        let _ = HEARD.try_with(|heard| heard.borrow_mut().push(self));
        Refusal(error)
    }

    fn of(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Bytes(_) | Unexpected::Option => Self::Reader(expected.to_string()),
            Unexpected::Float(float) if float.fract() == 0.0 => Self::WholeFloat,
            _ => Self::Mismatch,
        }
    }
}

#[derive(Debug)]
pub(super) struct Refusal(value::Error);

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Refusal {}

impl de::Error for Refusal {
    fn custom<T: Display>(message: T) -> Self {
        Heard::Custom.note(de::Error::custom(message))
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Heard::of(found, expected).note(de::Error::invalid_type(found, expected))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Heard::of(found, expected).note(de::Error::invalid_value(found, expected))
    }

    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        Heard::Length.note(de::Error::invalid_length(len, expected))
    }

    fn missing_field(field: &'static str) -> Self {
        Heard::Missing(field).note(de::Error::missing_field(field))
    }
}

/// Methods for the types that serde_json parses out of a key's text.
macro_rules! parse_keys {
    ($wrap:path: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            match self {
                Self::Key(key) => (serde_json::Deserializer::from_str(key).$method(visitor))
                    .map_err(de::Error::custom),
                _ => self.deserialize_any($wrap(visitor)),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'de> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self {
            // These bytes are neither a `String` nor a `CString`.
            Self::Marker => visitor.visit_borrowed_bytes(b"\0\xff"),
            Self::Null | Self::Veiled(0) => visitor.visit_unit(),
            Self::Veiled(depth) => visitor.visit_some(Self::Veiled(depth - 1)),
            Self::Bool(flag) => visitor.visit_bool(flag),
            Self::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(natural), _) => visitor.visit_u64(natural),
                (_, Some(negative)) => visitor.visit_i64(negative),
                _ => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
            },
            Self::Text(text) | Self::Key(text) => visitor.visit_borrowed_str(text),
            Self::Array(items) => SeqDeserializer::new(items.into_iter()).deserialize_any(visitor),
            Self::Object(map) => MapDeserializer::new(map.into_iter()).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if let Self::Null = self { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        match name.starts_with("$serde_json") {
            // A `RawValue` takes any JSON, but only from serde_json's own deserializers.
            true => (serde_json::Value::Null.deserialize_newtype_struct(name, visitor))
                .map_err(de::Error::custom),
            false => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        match self {
            Self::Text(name) | Self::Key(name) => visitor.visit_enum(name.into_deserializer()),
            Self::Object(map) => visitor
                .visit_enum(MapAccessDeserializer::new(MapDeserializer::new(map.into_iter()))),
            _ => self.deserialize_any(visitor),
        }
    }

    parse_keys! {
        identity: deserialize_bool deserialize_f32 deserialize_f64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    // A whole float for these may be too large to be rewritten as a JSON integer.
    parse_keys!(Whole: deserialize_i128 deserialize_u128);

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Refusal> for Probe<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
