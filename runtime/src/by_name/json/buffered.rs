//! Holding to the [rules](super::numbers) the numbers that serde buffers.
//!
//! serde copies tagged, untagged and flattened data into a buffer of its own, and reads it from
//! there out of [`Exact`]'s sight. The buffer gives an `f32` whatever it would give an `f64`, so
//! no way of writing a number into it is safe. Instead, the type is [tried](Sampler) with a marker
//! in the place of each number whose type matters, and the error says what was expected there.

use std::cell::Cell;
use std::collections::HashSet;
use std::{iter, ptr};

use serde::de::{DeserializeOwned, Error as _};
use serde_json::{Error, Number, Value as Json};

use super::exact::Exact;
use super::numbers::{is_small, is_wide, to_f32, to_f64, whole};
use super::probe::{Heard, Probe, Trial};
use super::sample::{Context, Sampler, Step};

/// Reads an argument, whose depth has been checked.
#[inline(always)]
pub(super) fn read<T: DeserializeOwned>(json: Json) -> Result<T, Error> {
    match holds(&json, needs_care) {
        false => T::deserialize(Exact(json, &Cell::new(false))),
        true => read_with_care(json),
    }
}

/// Reads an argument that has a number which serde's buffers could change or refuse.
fn read_with_care<T: DeserializeOwned>(mut json: Json) -> Result<T, Error> {
    let untyped = Cell::new(false);
    let mut outcome = T::deserialize(Exact(json.clone(), &untyped));
    if !untyped.get() {
        return outcome;
    }
    if make_integers(&mut json, Trial::run::<T>)? {
        outcome = T::deserialize(Exact(json.clone(), &untyped));
    }
    let value = outcome?;
    check_floats(&json, Trial::run::<T>)?;
    Ok(value)
}

#[inline(always)]
fn needs_care(number: &Number) -> bool {
    !is_small(number) && (is_wide(number) || is_whole(number))
}

fn is_whole(number: &Number) -> bool {
    whole(number).is_some()
}

/// Whether any number in `json` is `wanted`. The recursion is apart so that this can inline.
#[inline(always)]
fn holds(json: &Json, wanted: impl Fn(&Number) -> bool + Copy) -> bool {
    fn any<'a>(
        mut values: impl Iterator<Item = &'a Json>,
        wanted: impl Fn(&Number) -> bool + Copy,
    ) -> bool {
        values.any(|value| holds(value, wanted))
    }
    match json {
        Json::Number(number) => wanted(number),
        Json::Array(items) => any(items.iter(), wanted),
        Json::Object(fields) => any(fields.values(), wanted),
        _ => false,
    }
}

/// Calls `found` on each wanted number in `json`, with the sampler's path leading to it.
fn search<'a>(
    sampler: &mut Sampler<'a>,
    json: &'a Json,
    wanted: fn(&Number) -> bool,
    found: &mut impl FnMut(&mut Sampler<'a>, &'a Number) -> Result<(), Error>,
) -> Result<(), Error> {
    if !holds(json, wanted) {
        return Ok(());
    } else if let Json::Number(number) = json {
        return found(sampler, number);
    }
    let Some(step) = sampler.enter(json)? else { return Ok(()) };
    let items = json.as_array().into_iter().flatten().map(|item| ("", item));
    let fields = json.as_object().into_iter().flatten().map(|(key, field)| (&**key, field));
    for (index, (key, inner)) in items.chain(fields).enumerate() {
        sampler.path.push(Step { index, key, ..step });
        search(sampler, inner, wanted, found)?;
        sampler.path.pop();
    }
    Ok(())
}

/// Rewrites the whole floats that only an integer can take, and says whether there were any. The
/// rest stay as they were sent, for a `serde_json::Value` or a variant that takes a float.
fn make_integers(json: &mut Json, run: fn(Probe<'_>) -> Trial) -> Result<bool, Error> {
    let mut sampler = Sampler::new(json, run);
    let Some(as_sent) = holds(json, is_whole).then(|| sampler.try_all()) else { return Ok(false) };
    if as_sent.count(&Heard::WholeFloat) == 0 {
        return Ok(false);
    }
    sampler.lenient = true;
    if let Err(error) = sampler.try_all().outcome {
        // The error as sent would blame a whole float for another value's fault.
        return as_sent.outcome.map(|()| false).map_err(|_| Error::custom(error));
    }
    let mut integers = HashSet::new();
    search(&mut sampler, json, is_whole, &mut |sampler, float| {
        let [real, marked] = sampler.compare(float, Context::Cut)?;
        // A flattened `Option` hides the error of the only type that reads the number.
        let refusals = real.count(&Heard::WholeFloat);
        if refusals > 0 && (real.outcome.is_err() || refusals >= marked.readers().count()) {
            integers.insert(ptr::from_ref(float));
        }
        Ok(())
    })?;
    rewrite(json, &integers);
    Ok(!integers.is_empty())
}

fn rewrite(json: &mut Json, integers: &HashSet<*const Number>) {
    match json {
        Json::Number(float) if integers.contains(&ptr::from_ref(float)) => {
            *json = whole(float).into();
        }
        Json::Array(items) => items.iter_mut().for_each(|item| rewrite(item, integers)),
        Json::Object(fields) => fields.values_mut().for_each(|field| rewrite(field, integers)),
        _ => {}
    }
}

/// Refuses each number that went to a float which cannot hold it.
fn check_floats(json: &Json, run: fn(Probe<'_>) -> Trial) -> Result<(), Error> {
    let mut settled = HashSet::new();
    search(&mut Sampler::new(json, run), json, is_wide, &mut |sampler, number| {
        let check = |reader: &str| match reader {
            "f32" => to_f32(number).map(drop),
            "f64" => to_f64(number).map(drop),
            _ => Ok(()),
        };
        // The numbers in one list go to one type, or to one variant for each size and sign.
        let size = number.as_i64().map(|integer| (integer < 0, integer.unsigned_abs().ilog2()));
        let kind = (size, number.is_f64(), to_f64(number).is_ok());
        let like = |list: &Step| (ptr::from_ref(list.container), kind);
        if sampler.path.last().is_some_and(|step| step.alone && !settled.insert(like(step))) {
            return Ok(());
        }
        let mut trials = sampler.compare(number, Context::Cut)?;
        if trials[1].readers().try_for_each(check).is_ok() {
            return Ok(());
        } else if sampler.path.iter().any(|step| step.contested) {
            trials = sampler.compare(number, Context::Full)?;
        }
        takers(&trials).into_iter().try_for_each(check).map_err(Error::custom)
    })
}

/// The readers of the marker that may have kept the real number.
///
/// Each variant of an untagged enum that fails makes one error, with the number or with the
/// marker. So the two trials keep in step, and the variant that took the number is the first with
/// an error in `marked` alone. If that is in any doubt, every reader counts.
fn takers([real, marked]: &[Trial; 2]) -> Vec<&str> {
    let is_flat = marked.count(&Heard::Custom) <= real.count(&Heard::Custom) + 1;
    let in_step = iter::zip(&real.heard, &marked.heard).all(|pair| match pair {
        (Heard::Missing(_) | Heard::Length, Heard::Reader(_)) => is_flat,
        // A float refuses no number, so the error is of something that was read after it.
        (_, Heard::Reader(reader)) => !matches!(&**reader, "f32" | "f64"),
        (real, marked) => real == marked,
    });
    match marked.heard.get(real.heard.len()).and_then(Heard::reader) {
        Some(taker) if in_step && real.outcome.is_ok() => vec![taker],
        _ => marked.readers().collect(),
    }
}
