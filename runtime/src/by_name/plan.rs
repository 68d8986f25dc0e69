//! Converting a value part by part.
//!
//! The whole conversion is planned first, by looking, so that a value which is refused is still as
//! it was.

use std::cell::LazyCell;
use std::iter;

use crate::raw::container::{Container, Outline, Parts};
use crate::raw::{AnyRef, AnyValue};
use crate::types::mismatch::{Mismatch, Step};
use crate::{Type, Value};

/// Why a value does not convert. Nothing more is said if it is simply of another type.
pub(super) type Refusal = Option<Mismatch>;

pub(super) enum Plan {
    /// The value moves, perhaps into a `Some`.
    Direct,
    /// This takes the value's place: a number of another type, or what serde has read.
    Made(AnyValue),
    Some(Box<Self>),
    Ok(Box<Self>),
    /// From a map whose one key is `Ok` or `Err`.
    Variant(Box<Result<Self, Self>>),
    Parts(Box<Parts<Self>>),
}

const PLANNED: &str = "the conversion was planned for this value";

/// The type in the `Some` that `value` is, unless that is an `Option` again.
#[inline]
fn payload(value: AnyRef<'_>) -> Option<AnyRef<'_>> {
    value.ty().as_option()?;
    value.present().filter(|inner| inner.ty().as_option().is_none())
}

/// What is inside any `Value`s and `Some`s.
#[inline]
pub(super) fn peel(mut value: AnyRef<'_>) -> AnyRef<'_> {
    loop {
        let inner = value.get::<Value>().map(|own| own.as_erased().borrow());
        let Some(inner) = inner.or_else(|| payload(value)) else { return value };
        value = inner;
    }
}

/// [`peel`], for a value that is owned.
pub(super) fn peel_owned(value: AnyValue) -> AnyValue {
    match value.downcast::<Value>() {
        Ok(inner) => peel_owned(inner.into_erased()),
        Err(value) => match payload(value.borrow()).map(AnyRef::ty) {
            Some(inner) => peel_owned(value.convert(inner).ok().expect("it is `Some`")),
            None => value,
        },
    }
}

/// Says that `value` is no `wanted`.
pub(super) fn describe(value: AnyRef<'_>, wanted: Type) -> String {
    let value = peel(value);
    match value.number() {
        Some(number) if wanted.payload().is_number() => {
            format!("{number} does not fit in `{wanted}`")
        }
        _ if value.present().is_none() => format!("expected `{wanted}`, found nil"),
        _ => format!("expected `{wanted}`, found `{}`", value.ty()),
    }
}

pub(super) fn step(key: AnyRef<'_>) -> Step<'_> {
    let key = peel(key);
    key.downcast().map(Step::Key).or(key.number().map(Step::Number)).unwrap_or(Step::Unknown)
}

impl Plan {
    #[inline]
    pub fn new(value: AnyRef<'_>, wanted: Type) -> Result<Self, Refusal> {
        if value.ty().is_borrowing() {
            return Err(None);
        } else if value.ty() == wanted || wanted.is::<Value>() {
            return Ok(Self::Direct);
        }
        let value = peel(value);
        match value.number().and_then(|number| wanted.make_number(number)) {
            Some(number) => Ok(Self::Made(number)),
            None => Self::for_other(value, wanted),
        }
    }

    fn for_other(value: AnyRef<'_>, wanted: Type) -> Result<Self, Refusal> {
        if value.convert(wanted).is_some() {
            return Ok(Self::Direct);
        } else if let Some(option) = wanted.as_option() {
            return Ok(Self::Some(Box::new(Self::new(value, option.payload)?)));
        }
        #[cfg(feature = "serde")]
        if value.ty().is::<serde_json::Value>() {
            return super::deserialize::convert(value, wanted).map(Self::Made);
        }
        match wanted.as_container() {
            Some(container) => Self::fill(container, value),
            #[cfg(feature = "serde")]
            None => super::deserialize::convert(value, wanted).map(Self::Made),
            #[cfg(not(feature = "serde"))]
            None => Err(None),
        }
    }

    fn fill(container: &Container, value: AnyRef<'_>) -> Result<Self, Refusal> {
        let part_type = container.part_types();
        let part = |part, index, step: Step<'_>| {
            let wanted = part_type(index);
            Self::new(part, wanted).map_err(|refusal| {
                Some(refusal.unwrap_or_else(|| Mismatch::new(describe(part, wanted))).within(step))
            })
        };
        let variant = |result: Result<_, _>| match result {
            Ok(value) => part(value, 0, Step::Key("Ok")).map(Ok),
            Err(error) => part(error, 1, Step::Key("Err")).map(Err),
        };
        let parts = match value.ty().as_container().map(|own| (own.parts)(value)) {
            // Not every language can tell an empty sequence from an empty map.
            Some(Parts::Map(all)) if all.is_empty() && container.outline != Outline::Map => {
                Some(Parts::Sequence(Vec::new()))
            }
            Some(Parts::Sequence(all)) if all.is_empty() && container.outline == Outline::Map => {
                Some(Parts::Map(Vec::new()))
            }
            parts => parts,
        };
        let plans = match (container.outline, parts) {
            (Outline::Sequence(Some(len)), Some(Parts::Sequence(all))) if len != all.len() => {
                let found = all.len();
                return Err(Some(Mismatch::new(format!("expected {len} elements, found {found}"))));
            }
            (Outline::Sequence(_), Some(Parts::Sequence(all))) => {
                // Where every element is made anew, the old sequence need not come apart.
                let (mut made, mut plans) = (Vec::with_capacity(all.len()), Vec::new());
                for (at, own) in all.into_iter().enumerate() {
                    match part(own, at, Step::Index(at))? {
                        Self::Made(own) if plans.is_empty() => made.push(own),
                        plan => plans.push(plan),
                    }
                }
                if plans.is_empty() {
                    return Ok(Self::Made((container.from_parts)(Parts::Sequence(made))));
                }
                Parts::Sequence(made.into_iter().map(Self::Made).chain(plans).collect())
            }
            (Outline::Map, Some(Parts::Map(all))) => {
                let plan = |(key, own)| Ok((part(key, 0, step(key))?, part(own, 1, step(key))?));
                Parts::Map(all.into_iter().map(plan).collect::<Result<_, Refusal>>()?)
            }
            (Outline::Result, Some(Parts::Result(result))) => Parts::Result(variant(result)?),
            (Outline::Result, parts) => {
                return Ok(match parts.and_then(as_variant) {
                    Some(result) => Self::Variant(Box::new(variant(result)?)),
                    None => Self::Ok(Box::new(Self::new(value, part_type(0))?)),
                });
            }
            _ => return Err(None),
        };
        Ok(Self::Parts(Box::new(plans)))
    }

    /// Converts the value that the plan was made for.
    pub fn carry_out(self, value: AnyValue, wanted: Type) -> AnyValue {
        if let Self::Made(made) = self {
            return made;
        } else if value.ty() == wanted {
            return value;
        } else if wanted.is::<Value>() {
            return AnyValue::new(Value::from_any(value));
        }
        let value = peel_owned(value);
        let converted = |value: AnyValue| value.convert(wanted).ok().expect(PLANNED);
        let container = || wanted.as_container().expect(PLANNED);
        let part_type = LazyCell::new(|| container().part_types());
        let part = |plan: Self, part, index| plan.carry_out(part, part_type(index));
        let variant = |plan, value| match plan {
            Ok(plan) => Parts::Result(Ok(part(plan, value, 0))),
            Err(plan) => Parts::Result(Err(part(plan, value, 1))),
        };
        let take_apart =
            |value: AnyValue| (value.ty().as_container().expect(PLANNED).into_parts)(value);
        let parts = match self {
            Self::Direct | Self::Made(_) => return converted(value),
            Self::Some(plan) => return converted(plan.carry_out(value, wanted.payload())),
            Self::Ok(plan) => variant(Ok(*plan), value),
            Self::Variant(plan) => match take_apart(value) {
                Parts::Map(mut all) => variant(*plan, all.pop().expect(PLANNED).1),
                _ => unreachable!("{PLANNED}"),
            },
            Self::Parts(plans) => match (*plans, take_apart(value)) {
                (Parts::Sequence(plans), Parts::Sequence(all)) => {
                    let all = iter::zip(plans, all).zip(0..);
                    Parts::Sequence(all.map(|((plan, own), at)| part(plan, own, at)).collect())
                }
                (Parts::Map(plans), Parts::Map(all)) => {
                    let entry =
                        |((first, second), (key, own))| (part(first, key, 0), part(second, own, 1));
                    Parts::Map(iter::zip(plans, all).map(entry).collect())
                }
                (Parts::Result(plan), Parts::Result(Ok(own) | Err(own))) => variant(plan, own),
                _ => Parts::Map(Vec::new()),
            },
        };
        (container().from_parts)(parts)
    }
}

/// A `Result` as serde writes one: a map whose one key is `Ok` or `Err`.
fn as_variant(parts: Parts<AnyRef<'_>>) -> Option<Result<AnyRef<'_>, AnyRef<'_>>> {
    let Parts::Map(entries) = parts else { return None };
    let [(key, value)] = entries[..] else { return None };
    match step(key) {
        Step::Key("Ok") => Some(Ok(value)),
        Step::Key("Err") => Some(Err(value)),
        _ => None,
    }
}
