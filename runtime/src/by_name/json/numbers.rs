//! The rules by which a JSON number becomes a Rust number.

use std::any::type_name;
use std::fmt;

use serde_json::Number as JsonNumber;

use crate::types::number::{Number, Numeric};

/// A number, and the name of the float that cannot hold it.
pub(super) struct Misfit(JsonNumber, &'static str);

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} does not fit in {}", self.0, self.1)
    }
}

/// An integer must be exact. A decimal fraction, which seldom is, goes to `round`.
fn to_float<T: Numeric>(number: &JsonNumber, round: fn(f64) -> Option<T>) -> Result<T, Misfit> {
    let integer = (number.as_i64().map(Number::from)).or(number.as_u64().map(Number::from));
    let float = integer.map_or_else(|| number.as_f64().and_then(round), T::from_number);
    float.ok_or_else(|| Misfit(number.clone(), type_name::<T>()))
}

pub(super) fn to_f32(number: &JsonNumber) -> Result<f32, Misfit> {
    to_float(number, |wide| {
        Some(wide as f32).filter(|narrow| narrow.is_finite() && (*narrow == 0.0) == (wide == 0.0))
    })
}

pub(super) fn to_f64(number: &JsonNumber) -> Result<f64, Misfit> {
    to_float(number, Some)
}

/// Whether `number` is a natural number that every float holds.
#[inline]
pub(super) fn is_small(number: &JsonNumber) -> bool {
    number.as_u64().is_some_and(|natural| natural <= 1 << f32::MANTISSA_DIGITS)
}

/// Whether an `f32` would change `number` by more than the rounding of a fraction.
pub(super) fn is_wide(number: &JsonNumber) -> bool {
    !is_small(number) && to_f32(number).is_err()
}

/// The integer that `number` equals, if it is written as a float and JSON has that integer.
#[inline]
pub(super) fn whole(number: &JsonNumber) -> Option<JsonNumber> {
    let float = number.as_f64().filter(|_| number.is_f64())?.into();
    (u64::from_number(float).map(Into::into)).or_else(|| i64::from_number(float).map(Into::into))
}
