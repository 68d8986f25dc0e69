//! Writing a subclass as one struct, with its ancestors' fields before its own.
//!
//! `#[serde(flatten)]` would make it a map of unknown length, which postcard and its like refuse.

#![allow(missing_docs, reason = "public only for the macros")]

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::ser::{Error, Impossible, SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use super::write::{SerializeClass, refusal};
use crate::ClassType;

type Name = &'static str;

/// serde's derived code for a subclass's own fields.
pub trait WriteOwnFields: ClassType {
    fn write_own<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
}

pub fn write_subclass<C: WriteOwnFields, Base: SerializeClass, S: Serializer>(
    this: &C,
    base: &Base,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let class = C::descriptor().name;
    let (output, (names, keys, is_own)) = (Output::Survey(None), Default::default());
    let mut merger = Merger::<S> { class, output, names, keys, is_own };
    let inherited = merger.survey(|merger| base.write(merger))?;
    merger.output = match (inherited, merger.survey(|merger| this.write_own(merger))?) {
        (Opening::Struct(_, inherited), Opening::Struct(name, own)) => {
            Output::Struct(serializer.serialize_struct(name, inherited + own)?)
        }
        _ => Output::Map(serializer.serialize_map(None)?),
    };
    base.write(&mut merger)?;
    merger.is_own = true;
    this.write_own(&mut merger)?;
    match merger.output {
        Output::Struct(output) => output.end(),
        Output::Map(output) => output.end(),
        Output::Survey(_) => unreachable!("the survey has ended"),
    }
}

/// How a part of the class starts to write itself. One with a flattened field is a map.
#[derive(Clone, Copy)]
enum Opening {
    Struct(Name, usize),
    Map,
}

enum Output<S: Serializer> {
    /// Notes the opening, and then stops the part with an error.
    Survey(Option<Opening>),
    Struct(S::SerializeStruct),
    Map(S::SerializeMap),
}

struct Merger<S: Serializer> {
    class: Name,
    output: Output<S>,
    /// Of the inherited fields.
    names: SmallVec<[Name; 16]>,
    /// Of the inherited entries of flattened maps, which may be many.
    keys: BTreeSet<String>,
    is_own: bool,
}

impl<S: Serializer> Merger<S> {
    fn survey(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<(), S::Error>,
    ) -> Result<Opening, S::Error> {
        self.output = Output::Survey(None);
        match (write(self), &self.output) {
            (_, Output::Survey(Some(opening))) => Ok(*opening),
            (outcome, _) => Err(outcome.err().unwrap_or_else(|| self.unmergeable())),
        }
    }

    fn open(&mut self, opening: Opening) -> Result<&mut Self, S::Error> {
        let Output::Survey(found) = &mut self.output else { return Ok(self) };
        *found = Some(opening);
        Err(Error::custom(""))
    }

    fn unmergeable(&self) -> S::Error {
        refusal(format!("the superclass of {} is not written as a struct or a map", self.class))
    }

    fn claim(&mut self, name: Cow<'static, str>) -> Result<(), S::Error> {
        match name {
            _ if self.is_own && (self.names.contains(&&*name) || self.keys.contains(&*name)) => {
                return Err(refusal(shared_name(self.class, &name)));
            }
            _ if self.is_own => {}
            Cow::Borrowed(name) => self.names.push(name),
            Cow::Owned(key) => _ = self.keys.insert(key),
        }
        Ok(())
    }
}

pub(super) fn shared_name(class: &str, name: &str) -> String {
    format!(
        "{class} and an ancestor both have a field {name:?}; give one of them another name with \
         `#[serde(rename = \"..\")]`"
    )
}

macro_rules! refuse {
    ($($method:ident$(<$value:ident>)?($($ty:ty),*) $(-> $compound:ident)?)*) => {$(
        $(type $compound = Impossible<(), S::Error>;)?

        fn $method$(<$value: ?Sized + Serialize>)?(self, $(_: $ty),*) -> Result<refuse!(@ok $($compound)?), S::Error> {
            Err(self.unmergeable())
        }
    )*};
    (@ok) => { () };
    (@ok $compound:ident) => { Self::$compound };
}

impl<S: Serializer> Serializer for &mut Merger<S> {
    type Ok = ();
    type Error = S::Error;
    type SerializeStruct = Self;
    type SerializeMap = Self;

    fn serialize_struct(self, name: Name, len: usize) -> Result<Self, S::Error> {
        self.open(Opening::Struct(name, len))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, S::Error> {
        self.open(Opening::Map)
    }

    refuse! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_f32(f32) serialize_f64(f64) serialize_bool(bool) serialize_char(char)
        serialize_str(&str) serialize_bytes(&[u8]) serialize_none() serialize_some<T>(&T)
        serialize_unit() serialize_unit_struct(Name) serialize_unit_variant(Name, u32, Name)
        serialize_newtype_struct<T>(Name, &T) serialize_newtype_variant<T>(Name, u32, Name, &T)
        serialize_seq(Option<usize>) -> SerializeSeq
        serialize_tuple(usize) -> SerializeTuple
        serialize_tuple_struct(Name, usize) -> SerializeTupleStruct
        serialize_tuple_variant(Name, u32, Name, usize) -> SerializeTupleVariant
        serialize_struct_variant(Name, u32, Name, usize) -> SerializeStructVariant
    }
}

impl<S: Serializer> SerializeStruct for &mut Merger<S> {
    type Ok = ();
    type Error = S::Error;

    fn serialize_field<T: ?Sized + Serialize>(
        &mut self,
        name: Name,
        value: &T,
    ) -> Result<(), S::Error> {
        self.claim(name.into())?;
        match &mut self.output {
            Output::Struct(output) => output.serialize_field(name, value),
            Output::Map(output) => output.serialize_entry(name, value),
            Output::Survey(_) => Ok(()),
        }
    }

    fn skip_field(&mut self, name: Name) -> Result<(), S::Error> {
        self.claim(name.into())?;
        if let Output::Struct(output) = &mut self.output { output.skip_field(name) } else { Ok(()) }
    }

    fn end(self) -> Result<(), S::Error> {
        Ok(())
    }
}

impl<S: Serializer> SerializeMap for &mut Merger<S> {
    type Ok = ();
    type Error = S::Error;

    fn serialize_key<T: ?Sized + Serialize>(&mut self, key: &T) -> Result<(), S::Error> {
        if let Ok(serde_json::Value::String(name)) = serde_json::to_value(key) {
            self.claim(name.into())?;
        }
        let Output::Map(output) = &mut self.output else { return Err(self.unmergeable()) };
        output.serialize_key(key)
    }

    fn serialize_value<T: ?Sized + Serialize>(&mut self, value: &T) -> Result<(), S::Error> {
        let Output::Map(output) = &mut self.output else { return Err(self.unmergeable()) };
        output.serialize_value(value)
    }

    fn end(self) -> Result<(), S::Error> {
        Ok(())
    }
}
