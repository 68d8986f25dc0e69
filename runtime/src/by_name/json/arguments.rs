//! Matching JSON arguments to parameters, and reading each as its type.

use std::any::Any;
use std::{fmt, iter, mem};

use serde::de::{self, DeserializeOwned, Deserializer, Visitor};
use serde_json::{Map, Value as Json};

use super::export::Export;
use crate::types::data;
use crate::types::data::node::{is_nested, is_within};
use crate::types::limits::{self, MAX_JSON_DEPTH};
use crate::types::mismatch::Mismatch;
use crate::{CallError, SendError};

/// JSON of unknown depth, which must not be dropped by recursion. It is borrowed from where the
/// caller put it, and is left shallow.
#[derive(Debug)]
pub struct Untrusted<'a>(pub(super) &'a mut Json);

impl Untrusted<'_> {
    /// Says that every argument has been read, and so is known not to be too deep.
    #[inline]
    pub(super) fn emptied(self) {
        mem::forget(self);
    }
}

impl Drop for Untrusted<'_> {
    #[inline]
    fn drop(&mut self) {
        if is_nested(self.0) {
            dismantle(self.0.take());
        }
    }
}

#[cold]
fn dismantle(json: Json) {
    let mut pending = vec![json];
    while let Some(json) = pending.pop() {
        match json {
            Json::Array(items) => pending.extend(items),
            Json::Object(fields) => pending.extend(fields.into_values()),
            _ => {}
        }
    }
}

/// The argument for each of the `N` parameters, if one was given.
#[inline(always)]
pub(super) fn bind<'a, const N: usize>(
    export: Export,
    args: &'a mut Untrusted<'_>,
) -> Result<[Option<&'a mut Json>; N], SendError> {
    let mut bound = [const { None }; N];
    match args.0 {
        Json::Null => {}
        Json::Array(items) => match items.len() <= N {
            true => iter::zip(&mut bound, items).for_each(|(place, item)| *place = Some(item)),
            false => return Err(surplus(export, format_args!("at index {N}"))),
        },
        Json::Object(fields) => bind_by_name(export, fields, &mut bound)?,
        _ => {
            let malformed = |class, method| CallError::MalformedArguments { class, method };
            return Err(export.error(malformed));
        }
    }
    Ok(bound)
}

fn bind_by_name<'a>(
    export: Export,
    fields: &'a mut Map<String, Json>,
    bound: &mut [Option<&'a mut Json>],
) -> Result<(), SendError> {
    for (name, field) in fields {
        let index = export.0.param_names.iter().position(|own| own == name);
        let Some(place) = index.and_then(|index| bound.get_mut(index)) else {
            limits::check_name(name)?;
            return Err(surplus(export, format_args!("{name:?}")));
        };
        *place = Some(field);
    }
    Ok(())
}

#[cold]
fn surplus(export: Export, argument: fmt::Arguments<'_>) -> SendError {
    let (argument, params) = (argument.to_string(), export.0.param_names.join(", "));
    export.error(|class, method| CallError::SurplusArgument { class, method, argument, params })
}

/// Reads the argument for the parameter at `index`.
#[inline(always)]
pub(super) fn decode<T: DeserializeOwned + 'static>(
    export: Export,
    index: usize,
    argument: Option<&mut Json>,
) -> Result<T, SendError> {
    let outcome = match argument {
        None => return left_out(export, index),
        Some(json) if is_nested(json) && !is_within(json, MAX_JSON_DEPTH) => Err(too_deep()),
        Some(json) => take(json).map_or_else(|| data::read(json), Ok),
    };
    outcome.map_err(|mismatch| bad_argument(export, index, mismatch))
}

/// Moves out an argument that the JSON holds ready-made. Any other stays where it is, to be read
/// again or kept out of an error.
#[inline(always)]
fn take<T: 'static>(json: &mut Json) -> Option<T> {
    #[inline(always)]
    fn offer<U: 'static>(taken: &mut dyn Any, take: impl FnOnce() -> Option<U>) {
        if let Some(taken) = taken.downcast_mut::<Option<U>>() {
            *taken = take();
        }
    }
    let text =
        |json: &mut Json| if let Json::String(own) = json { Some(mem::take(own)) } else { None };
    let texts = |json: &mut Json| {
        let items = json.as_array_mut().filter(|items| items.iter().all(Json::is_string))?;
        Some(Vec::from_iter(items.iter_mut().filter_map(text)))
    };
    let mut taken = None;
    offer(&mut taken, || Some(json.take()));
    offer(&mut taken, || text(json));
    offer(&mut taken, || text(json).map(String::into_boxed_str));
    offer(&mut taken, || texts(json));
    offer(&mut taken, || texts(json).map(Vec::into_boxed_slice));
    taken
}

#[cold]
fn too_deep() -> Mismatch {
    Mismatch::new(format_args!("nested more than {MAX_JSON_DEPTH} deep"))
}

fn left_out<T: DeserializeOwned + 'static>(export: Export, index: usize) -> Result<T, SendError> {
    match export.default_argument(index).and_then(|default| (default.make)().downcast().ok()) {
        Some(default) => Ok(*default),
        None => T::deserialize(Absent).map_err(|_| missing(export, index)),
    }
}

#[cold]
fn missing(export: Export, index: usize) -> SendError {
    let param = export.0.param_names[index];
    export.error(|class, method| CallError::MissingArgument { class, method, param })
}

#[cold]
fn bad_argument(export: Export, index: usize, mismatch: Mismatch) -> SendError {
    let (param, (path, reason)) = (export.0.param_names[index], mismatch.into_parts());
    export.error(|class, method| CallError::BadArgument { class, method, param, path, reason })
}

/// An argument that was left out, which only an `Option` accepts.
struct Absent;

impl<'de> Deserializer<'de> for Absent {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("missing"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_none()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
