//! Matching JSON arguments to parameters, and reading each as its type.

use std::{fmt, iter, mem};

use serde::de::{self, DeserializeOwned, Deserializer, Visitor};
use serde_json::{Map, Value as Json};

use super::buffered;
use super::export::Export;
use crate::by_name::limits::{self, MAX_JSON_DEPTH};
use crate::types::name::printable;
use crate::{CallError, SendError};

/// The longest reason in an error. serde's reasons quote the bad value, which may be of any size.
const MAX_REASON_CHARS: usize = 300;

/// JSON of unknown depth, which must not be dropped by recursion. It is borrowed from where the
/// caller put it, and is left shallow.
#[derive(Debug)]
pub struct Untrusted<'a>(pub(super) &'a mut Json);

impl Untrusted<'_> {
    /// Says that every argument has been taken out, so that only nulls are left in it.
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

#[inline]
fn is_nested(json: &Json) -> bool {
    matches!(json, Json::Array(_) | Json::Object(_))
}

fn is_within_depth(json: &Json, depth: usize) -> bool {
    let is_within = |inner| !is_nested(inner) || is_within_depth(inner, depth - 1);
    match json {
        Json::Array(items) => depth > 0 && items.iter().all(is_within),
        Json::Object(fields) => depth > 0 && fields.values().all(is_within),
        _ => true,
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

/// Takes out the argument for the parameter at `index`.
#[inline(always)]
pub(super) fn decode<T: DeserializeOwned>(
    export: Export,
    index: usize,
    argument: Option<&mut Json>,
) -> Result<T, SendError> {
    let Some(argument) = argument else {
        return T::deserialize(Absent).map_err(|_| missing(export, index));
    };
    if is_nested(argument) && !is_within_depth(argument, MAX_JSON_DEPTH) {
        let reason = format_args!("nested more than {MAX_JSON_DEPTH} deep");
        return Err(bad_argument(export, index, &reason));
    }
    buffered::read(argument.take()).map_err(|error| bad_argument(export, index, &error))
}

#[cold]
fn missing(export: Export, index: usize) -> SendError {
    let param = export.0.param_names[index];
    export.error(|class, method| CallError::MissingArgument { class, method, param })
}

#[cold]
fn bad_argument(export: Export, index: usize, reason: &dyn ToString) -> SendError {
    let param = export.0.param_names[index];
    let mut reason = printable(&reason.to_string()).into_owned();
    // A reason ends with what was expected, so a long one loses its middle.
    let boundaries = || reason.char_indices().map(|(index, _)| index);
    let kept = MAX_REASON_CHARS / 2;
    if let (Some(head), Some(tail)) = (boundaries().nth(kept), boundaries().nth_back(kept))
        && head < tail
    {
        reason.replace_range(head..tail, "…");
    }
    export.error(|class, method| CallError::BadArgument { class, method, param, reason })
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
