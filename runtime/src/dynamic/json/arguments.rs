//! Matching JSON arguments to parameters, and reading each as its type.

use std::fmt;
use std::mem::{self, ManuallyDrop};

use serde::de::{self, DeserializeOwned, Deserializer, Visitor};
use serde_json::Value as Json;

use super::exact::Exact;
use super::export::Export;
use crate::dynamic::limits::{self, MAX_JSON_DEPTH};
use crate::types::name::printable;
use crate::{CallError, SendError};

/// serde quotes the offending value, which may be of any size.
const MAX_REASON_CHARS: usize = 300;

/// JSON of unknown depth, which must not be dropped by recursion.
#[derive(Debug)]
pub struct Untrusted(pub(super) Json);

impl Untrusted {
    #[inline]
    fn into_inner(self) -> Json {
        // The null that is left needs no drop.
        ManuallyDrop::new(self).0.take()
    }
}

impl Drop for Untrusted {
    #[inline]
    fn drop(&mut self) {
        if is_nested(&self.0) {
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
    let is_within = |inner| is_within_depth(inner, depth - 1);
    match json {
        Json::Array(items) => depth > 0 && items.iter().all(is_within),
        Json::Object(fields) => depth > 0 && fields.values().all(is_within),
        _ => true,
    }
}

/// The argument for each of the `N` parameters, if one was given.
#[inline]
pub(super) fn bind<const N: usize>(
    export: Export,
    mut args: Untrusted,
) -> Result<[Option<Untrusted>; N], SendError> {
    let mut bound = [const { None }; N];
    take_arguments(export, &mut args.0, &mut bound)?;
    // Only nulls are left in it.
    drop(args.into_inner());
    Ok(bound)
}

#[inline(always)]
fn take_arguments(
    export: Export,
    args: &mut Json,
    bound: &mut [Option<Untrusted>],
) -> Result<(), SendError> {
    let names = export.param_names();
    match args {
        Json::Null => {}
        Json::Array(items) if items.len() > bound.len() => {
            return Err(surplus(export, format_args!("at index {}", bound.len())));
        }
        Json::Array(items) => {
            for (place, item) in std::iter::zip(bound, items) {
                *place = Some(Untrusted(mem::take(item)));
            }
        }
        Json::Object(fields) => {
            for (name, field) in fields {
                let index = names.iter().position(|own| own == name);
                let Some(place) = index.and_then(|index| bound.get_mut(index)) else {
                    limits::check_name(name)?;
                    return Err(surplus(export, format_args!("{name:?}")));
                };
                *place = Some(Untrusted(mem::take(field)));
            }
        }
        _ => {
            return Err(
                export.error(|class, method| CallError::MalformedArguments { class, method })
            );
        }
    }
    Ok(())
}

#[cold]
fn surplus(export: Export, argument: fmt::Arguments<'_>) -> SendError {
    let (argument, params) = (argument.to_string(), export.param_names().join(", "));
    export.error(|class, method| CallError::SurplusArgument { class, method, argument, params })
}

#[inline]
pub(super) fn decode<T: DeserializeOwned>(
    export: Export,
    param: &'static str,
    argument: Option<Untrusted>,
) -> Result<T, SendError> {
    let Some(argument) = argument else {
        let missing = |class, method| CallError::MissingArgument { class, method, param };
        return T::deserialize(Absent).map_err(|_| export.error(missing));
    };
    if is_nested(&argument.0) && !is_within_depth(&argument.0, MAX_JSON_DEPTH) {
        let reason = format_args!("nested more than {MAX_JSON_DEPTH} deep");
        return Err(bad_argument(export, param, &reason));
    }
    T::deserialize(Exact(argument.into_inner()))
        .map_err(|error| bad_argument(export, param, &error))
}

#[cold]
fn bad_argument(export: Export, param: &'static str, reason: &dyn ToString) -> SendError {
    let mut reason = printable(&reason.to_string()).into_owned();
    // What was expected comes last, so it is the middle that goes.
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
