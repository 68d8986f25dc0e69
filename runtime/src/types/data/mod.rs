//! Plain data in memory, and reading any `Deserialize` type from it.
//!
//! JSON is read where it lies, and `Value`s and bridges' deserializers become [`Data`] first. One
//! reader applies the rules for numbers and words the errors for all of them.

mod buffered;
mod error;
pub(crate) mod live;
pub(crate) mod node;
pub(crate) mod path;
mod reader;
mod sample;
mod trial;

use std::borrow::Cow;
use std::fmt;

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

pub(crate) use self::buffered::read;
pub(crate) use self::error::Misread;
pub(crate) use self::reader::{Cursor, Reader};
pub(crate) use self::trial::finish_object;
use super::number::Number;

#[derive(Clone, PartialEq)]
pub(crate) enum Data<'a> {
    Null,
    Bool(bool),
    Number(Number),
    Text(Cow<'a, str>),
    Bytes(Vec<u8>),
    Some(Box<Self>),
    Seq(Vec<Self>),
    Map(Vec<(Self, Self)>),
    /// Passes for a sequence and for a map, since not every language can tell which it has.
    Empty {
        is_map: bool,
    },
}

impl<'a> Data<'a> {
    #[inline]
    pub fn text(text: &'a str) -> Self {
        Self::Text(Cow::Borrowed(text))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// What is directly inside, each with its key if this is a map.
    fn children(&self) -> impl Iterator<Item = (Option<&Self>, &Self)> {
        let (items, entries): (&[Self], &[(Self, Self)]) = match self {
            Self::Some(inner) => (std::slice::from_ref(inner), &[]),
            Self::Seq(items) => (items, &[]),
            Self::Map(entries) => (&[], entries),
            _ => (&[], &[]),
        };
        let entries = entries.iter().map(|(key, value)| (Some(key), value));
        items.iter().map(|item| (None, item)).chain(entries)
    }
}

/// Copies what a self-describing format holds, unless it is nested deeper than this.
#[derive(Clone, Copy)]
pub(crate) struct Within(pub usize);

impl Within {
    fn enter<E: de::Error>(self) -> Result<Self, E> {
        self.0.checked_sub(1).map(Self).ok_or_else(|| E::custom("the data is nested too deeply"))
    }
}

impl<'de> DeserializeSeed<'de> for Within {
    type Value = Data<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Data<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($($value:ident: $ty:ty)?) => $data:expr;)*) => {$(
        fn $method<E>(self, $($value: $ty)?) -> Result<Data<'de>, E> {
            Ok($data)
        }
    )*};
}

impl<'de> Visitor<'de> for Within {
    type Value = Data<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    scalars! {
        visit_unit() => Data::Null;
        visit_none() => Data::Null;
        visit_bool(flag: bool) => Data::Bool(flag);
        visit_i64(number: i64) => Data::Number(number.into());
        visit_u64(number: u64) => Data::Number(number.into());
        visit_i128(number: i128) => Data::Number(number.into());
        visit_u128(number: u128) => Data::Number(number.into());
        visit_f64(number: f64) => Data::Number(Number::parsed(number));
        visit_borrowed_str(text: &'de str) => Data::text(text);
        visit_str(text: &str) => Data::Text(text.to_owned().into());
        visit_string(text: String) => Data::Text(text.into());
        visit_bytes(bytes: &[u8]) => Data::Bytes(bytes.to_vec());
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Data<'de>, D::Error> {
        Ok(Data::Some(Box::new(self.enter()?.deserialize(inner)?)))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Data<'de>, D::Error> {
        self.enter()?.deserialize(inner)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Data<'de>, A::Error> {
        let inner = self.enter()?;
        let items = std::iter::from_fn(|| seq.next_element_seed(inner).transpose());
        items.collect::<Result<_, _>>().map(Data::Seq)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data<'de>, A::Error> {
        let inner = self.enter()?;
        let entries = std::iter::from_fn(|| map.next_entry_seed(inner, inner).transpose());
        entries.collect::<Result<_, _>>().map(Data::Map)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<Data<'de>, A::Error> {
        let inner = self.enter()?;
        let (name, variant) = data.variant_seed(inner)?;
        Ok(Data::Map(vec![(name, variant.newtype_variant_seed(inner)?)]))
    }
}
