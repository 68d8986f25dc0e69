//! Holding the numbers that serde buffers to the rules for their types.
//!
//! serde copies tagged, untagged and flattened data into a buffer of its own, and reads it from
//! there out of the reader's sight. The buffer gives an `f32` whatever it would give an `f64`, so
//! no way of writing a number into it is safe. Instead, the type is [tried](Sampler) with a marker
//! in the place of each number whose type matters, and the error says what was expected there.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::{iter, ptr};

use serde::Deserialize;

use super::node::{self, Node, View};
use super::reader::misfit;
use super::sample::{Context, Sampler, Step};
use super::trial::{Attempt, Heard, Open, Pass, Trial};
use super::{Cursor, Data, Misread};
use crate::types::mismatch::Mismatch;
use crate::types::number::{Number, Numeric};

/// Reads a `T` from data whose depth has been checked.
#[inline(always)]
pub(crate) fn read<T: Deserialize<'static>>(root: &impl Node) -> Result<T, Mismatch> {
    match root.view() {
        View::Number(Number::Natural(_) | Number::Negative(_)) => read_first(root, None),
        _ => read_revisably(root),
    }
}

/// For data that may hold a whole float, and so be read again.
#[inline(never)]
fn read_revisably<T: Deserialize<'static>>(root: &impl Node) -> Result<T, Mismatch> {
    read_first(root, Some(Pass::first()))
}

#[inline(always)]
fn read_first<T: Deserialize<'static>>(
    root: &impl Node,
    open: Option<Open>,
) -> Result<T, Mismatch> {
    let cursor = Cursor::new();
    let outcome = T::deserialize(cursor.reader(root));
    match (outcome, open.and_then(Open::end_first)) {
        (Ok(value), None) if !cursor.has_met_wide.get() => Ok(value),
        (outcome, first) => settle(root, &cursor, first, outcome),
    }
}

/// Finds the place of an error, and checks the numbers that serde's buffers could have changed or
/// refused. `first` is present if the `outcome` may not stand.
#[cold]
fn settle<T: Deserialize<'static>>(
    root: &impl Node,
    cursor: &Cursor,
    first: Option<Box<Pass>>,
    outcome: Result<T, Misread>,
) -> Result<T, Mismatch> {
    let attempt: Attempt = |reader| T::deserialize(reader).map(drop);
    let (data, rewritten) = (root.to_data(), OnceCell::new());
    let (data, value) = match first {
        None => (&*data, outcome.map_err(|error| error.locate(&data, cursor.place(root, &data)))?),
        Some(first) => {
            drop(outcome);
            let data =
                make_integers(&data, attempt)?.map_or(&*data, |own| rewritten.get_or_init(|| own));
            let (cursor, _open) = (Cursor::new(), first.again());
            let outcome = T::deserialize(cursor.reader::<_, Misread>(data));
            (data, outcome.map_err(|error| error.locate(data, cursor.place(data, data)))?)
        }
    };
    check_floats(data, attempt).map(|()| value)
}

/// Whether an `f32` would change `number` by more than the rounding of a fraction.
#[inline]
pub(super) fn is_wide(number: Number) -> bool {
    f32::from_number(number).is_none()
}

#[inline]
fn is_whole(number: Number) -> bool {
    whole(number).is_some()
}

/// The integer that `number` equals, if it is a float and serde's buffers have that integer.
#[inline]
pub(super) fn whole(number: Number) -> Option<Number> {
    let Number::Float(float) = number else { return None };
    let is_in_range = (i64::MIN as f64..u64::MAX as f64).contains(&float);
    (is_in_range && float.fract() == 0.0)
        .then(|| if float < 0.0 { (float as i64).into() } else { (float as u64).into() })
}

/// Whether any number in `data` is `wanted`.
fn holds(data: &Data<'_>, wanted: fn(Number) -> bool) -> bool {
    match data {
        Data::Number(number) => wanted(*number),
        _ => data.children().any(|(_, inner)| holds(inner, wanted)),
    }
}

/// Calls `found` on each wanted number in `data`, with the sampler's path leading to it.
fn search<'a>(
    sampler: &mut Sampler<'a>,
    data: &'a Data<'a>,
    wanted: fn(Number) -> bool,
    found: &mut impl FnMut(&mut Sampler<'a>, &'a Data<'a>, Number) -> Result<(), Mismatch>,
) -> Result<(), Mismatch> {
    match data {
        _ if !holds(data, wanted) => return Ok(()),
        Data::Number(number) => return found(sampler, data, *number),
        Data::Some(inner) => return search(sampler, inner, wanted, found),
        _ => {}
    }
    let Some(step) = sampler.enter(data)? else { return Ok(()) };
    for (index, (_, inner)) in data.children().enumerate() {
        sampler.path.push(Step { index, ..step });
        search(sampler, inner, wanted, found)?;
        sampler.path.pop();
    }
    Ok(())
}

/// A copy of `data` with integers for the whole floats that only an integer can take, if there are
/// any. The rest stay as they were sent, for a `serde_json::Value` or a variant that takes a float.
fn make_integers<'a>(data: &'a Data<'a>, attempt: Attempt) -> Result<Option<Data<'a>>, Mismatch> {
    let Some(as_sent) = holds(data, is_whole).then(|| Trial::run(attempt, data)) else {
        return Ok(None);
    };
    if as_sent.count(&Heard::WholeFloat) == 0 {
        return Ok(None);
    }
    let all_integers = rewrite(data, &|_| true);
    if !Trial::run(attempt, &all_integers).is_ok {
        // The error as sent would blame a whole float for another value's fault.
        return Ok((!as_sent.is_ok).then_some(all_integers));
    }
    let (mut sampler, mut integers) = (Sampler::new(data, attempt), HashSet::new());
    sampler.lenient = true;
    search(&mut sampler, data, is_whole, &mut |sampler, place, float| {
        let [real, marked] = sampler.compare(float, Context::Cut)?;
        // A flattened `Option` hides the error of the only type that reads the number.
        let refusals = real.count(&Heard::WholeFloat);
        if refusals > 0 && (!real.is_ok || refusals >= marked.readers().count()) {
            integers.insert(ptr::from_ref(place));
        }
        Ok(())
    })?;
    Ok((!integers.is_empty()).then(|| rewrite(data, &|own| integers.contains(&ptr::from_ref(own)))))
}

fn rewrite<'a>(data: &'a Data<'a>, is_integer: &dyn Fn(&Data<'a>) -> bool) -> Data<'a> {
    node::copy(data, &|own, float| whole(float).filter(|_| is_integer(own)).unwrap_or(float))
}

/// Refuses each number that went to a float which cannot hold it.
fn check_floats<'a>(data: &'a Data<'a>, attempt: Attempt) -> Result<(), Mismatch> {
    let mut settled = HashSet::new();
    search(&mut Sampler::new(data, attempt), data, is_wide, &mut |sampler, place, number| {
        let fits_f64 = f64::from_number(number).is_some();
        let refuses = |reader: &&str| *reader == "f32" || (*reader == "f64" && !fits_f64);
        // The numbers in one list go to one type, or to one variant for each size and sign.
        let size = match number {
            Number::Natural(integer) => Some((false, integer.ilog2())),
            Number::Negative(integer) => Some((true, integer.unsigned_abs().ilog2())),
            Number::Float(_) | Number::Rounded(_) => None,
        };
        let like = |list: &Step<'a>| (ptr::from_ref(list.container), size, fits_f64);
        if sampler.path.last().is_some_and(|step| step.alone && !settled.insert(like(step))) {
            return Ok(());
        }
        let mut trials = sampler.compare(number, Context::Cut)?;
        if !trials[1].readers().any(|reader| refuses(&reader)) {
            return Ok(());
        } else if sampler.path.iter().any(|step| step.contested) {
            trials = sampler.compare(number, Context::Full)?;
        }
        let refuser = takers(&trials).into_iter().find(refuses);
        refuser.map_or(Ok(()), |float| Err(misfit::<Misread>(float).locate(data, place)))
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
        Some(taker) if in_step && real.is_ok => vec![taker],
        _ => marked.readers().collect(),
    }
}
