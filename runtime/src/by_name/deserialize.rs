//! Making a value of a `Deserialize` type that is known only at run time.

use serde::de::{DeserializeSeed, Error};
use serde::{Deserialize, Deserializer};

use super::plan::{Refusal, peel, step};
use crate::raw::container::Parts;
use crate::raw::{AnyRef, AnyValue};
use crate::types::data::live::{self, Objects};
use crate::types::data::node::{Node, is_within};
use crate::types::data::{Data, Within};
use crate::types::limits::MAX_JSON_DEPTH;
use crate::types::mismatch::{Mismatch, Step};
use crate::types::number::{Numeric, widen};
use crate::{ClassType, Param, Passing, Type, Value};

/// Reads a `wanted` from a value that is plain data. The objects in it stay the same objects, and
/// none is made.
pub(super) fn convert(value: AnyRef<'_>, wanted: Type) -> Result<AnyValue, Refusal> {
    let is_json = value.ty().is::<serde_json::Value>();
    // The rules for these have had their say.
    let is_settled = wanted.is_number() || wanted.as_object().is_some();
    let read = wanted.deserialize_fn().filter(|_| is_json || !is_settled).ok_or(None)?;
    let mut objects = Objects::default();
    let data = to_data(value, &mut objects, MAX_JSON_DEPTH)?;
    objects.lend(|| read(&data)).map_err(|mismatch| {
        Some(mismatch).filter(|own| !own.path.is_empty() || !own.reason.starts_with("invalid type"))
    })
}

fn to_data<'a>(
    value: AnyRef<'a>,
    objects: &mut Objects,
    depth: usize,
) -> Result<Data<'a>, Refusal> {
    let too_deep = || Some(Mismatch::new(format_args!("nested more than {MAX_JSON_DEPTH} deep")));
    let value = peel(value);
    if value.present().is_none() {
        return Ok(Data::Null);
    } else if let Some(number) = value.number() {
        return Ok(Data::Number(value.get().map_or(number, |&narrow| widen(narrow).into())));
    } else if let Some(&flag) = value.get() {
        return Ok(Data::Bool(flag));
    } else if let Some(text) = value.downcast() {
        return Ok(Data::text(text));
    } else if let Some(&letter) = value.get::<char>() {
        return Ok(Data::Text(String::from(letter).into()));
    } else if let Some(json) = value.get() {
        return is_within(json, depth).then(|| json.to_data().into_owned()).ok_or_else(too_deep);
    } else if let Some(object) = value.object().filter(|object| object.is_placed()) {
        return Ok(objects.handle(object.retain()));
    }
    let container = value.ty().as_container().ok_or(None)?;
    let depth = depth.checked_sub(1).ok_or_else(too_deep)?;
    let mut part = |part, step: Step<'_>| {
        to_data(part, objects, depth).map_err(|refusal| {
            let opaque = || Mismatch::new(format_args!("`{}` is not plain data", peel(part).ty()));
            Some(refusal.unwrap_or_else(opaque).within(step))
        })
    };
    Ok(match (container.parts)(value) {
        Parts::Sequence(all) if all.is_empty() => Data::Empty { is_map: false },
        Parts::Map(all) if all.is_empty() => Data::Empty { is_map: true },
        Parts::Sequence(all) => {
            let all = all.into_iter().enumerate().map(|(at, own)| part(own, Step::Index(at)));
            Data::Seq(all.collect::<Result<_, _>>()?)
        }
        Parts::Map(all) => {
            let entry = |(key, own)| Ok((part(key, step(key))?, part(own, step(key))?));
            Data::Map(all.into_iter().map(entry).collect::<Result<_, Refusal>>()?)
        }
        Parts::Result(result) => {
            let (name, own) = result.map_or_else(|own| ("Err", own), |own| ("Ok", own));
            Data::Map(vec![(Data::text(name), part(own, Step::Key(name))?)])
        }
    })
}

fn from_data(data: Data<'_>) -> Value {
    match data {
        Data::Null => Value::nil(),
        Data::Bool(flag) => flag.into(),
        Data::Number(number) => Value::of_number(number),
        Data::Text(text) => text.into_owned().into(),
        Data::Bytes(bytes) => bytes.into(),
        Data::Some(inner) => from_data(*inner),
        Data::Seq(items) => Value::new(Vec::from_iter(items.into_iter().map(from_data))),
        Data::Empty { .. } => Value::new(Vec::<Value>::new()),
        Data::Map(entries) => match &entries[..] {
            [(key, Data::Number(index))] if key.as_str() == Some(live::HANDLE) => {
                usize::from_number(*index).and_then(live::lent).map(Value::from)
            }
            _ => None,
        }
        .unwrap_or_else(|| {
            Value::map(entries.into_iter().map(|(key, own)| (from_data(key), from_data(own))))
        }),
    }
}

/// Reads whatever a self-describing format holds, as nil, a bool, a number, text, a `Vec<Value>` or
/// a [map](Value::map). Needs the feature `serde`.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Within(MAX_JSON_DEPTH).deserialize(deserializer).map(from_data)
    }
}

/// Reads a value of this type from a self-describing format, under the rules and with the errors of
/// an export's arguments. Needs the feature `serde`.
///
/// It fails unless the type is `Deserialize`, and a declaration, `imp!` or `=> Type` names it.
impl<'de> DeserializeSeed<'de> for Type {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        let unknown = || Error::custom(format_args!("`{self}` is not known to be `Deserialize`"));
        let read = self.deserialize_fn().ok_or_else(unknown)?;
        let data = Within(MAX_JSON_DEPTH).deserialize(deserializer)?;
        read(&data).map(Value::from_any).map_err(Error::custom)
    }
}

/// Reads an argument for this parameter as its [`Type`] does, or as what lends that: a `String` for
/// a `&str`, and nil for the `None` of an `Option<&T>`. Needs the feature `serde`.
///
/// ```
/// use objrt::prelude::*;
/// use serde::de::DeserializeSeed;
///
/// #[objc_class]
/// #[derive(Default)]
/// struct Till;
///
/// #[objc_class]
/// impl Till {
///     fn total(&self, prices: &[f32]) -> f32 {
///         prices.iter().sum()
///     }
/// }
///
/// let method = Till::class().method_named("total").unwrap();
/// let param = method.signature().params().unwrap()[0];
/// let prices = param.deserialize(&mut serde_json::Deserializer::from_str("[0.1, 2]"))?;
/// let total = Id::new(Till::default()).perform(method.selector(), [prices])?;
/// assert_eq!(serde_json::to_string(&total)?, "2.1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl<'de> DeserializeSeed<'de> for Param {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        let holder = super::convert::holder(self);
        match self.passing() {
            Passing::Optional => deserializer.deserialize_option(OrNil(holder)),
            _ => holder.deserialize(deserializer),
        }
    }
}

struct OrNil(Type);

impl<'de> serde::de::Visitor<'de> for OrNil {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}` or nothing", self.0)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::nil())
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.0.deserialize(deserializer)
    }
}
