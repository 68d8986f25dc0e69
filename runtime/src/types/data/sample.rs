//! Trying a type on an argument in which one value is replaced.
//!
//! To read the whole argument for each of its numbers would take quadratic time. A sample leaves
//! out what is long, and gets back what the type turns out to need.

use std::collections::{BTreeSet, HashMap};
use std::ptr;

use super::Data;
use super::buffered::whole;
use super::trial::{Attempt, Heard, Trial, marker, veiled_marker};
use crate::types::limits::MAX_JSON_REREADS;
use crate::types::mismatch::Mismatch;
use crate::types::number::Number;

/// serde's longest tuple or array. An object with more keys is taken for a map.
const FEW: usize = 32;

/// The length of text that counts as one value, and the least that a sample keeps.
const SHORT_TEXT: usize = 256;

/// What a `serde_json::Value` says that it expects.
const ANY_JSON: &str = "any valid JSON value";

/// The way from an array or object to one of its values.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub container: &'a Data<'a>,
    pub index: usize,
    /// The container is a list or a map, so a sample can leave its other values out.
    pub alone: bool,
    /// Several variants read the container, and any of its values may decide between them.
    pub contested: bool,
}

/// What a sample keeps of the containers on its path.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    /// Only the required fields, which is enough where there are no variants to choose between.
    Bare,
    /// Something of every field.
    Cut,
    /// All of each contested container.
    Full,
}

pub(super) struct Sampler<'a> {
    /// The way to the value that is replaced.
    pub path: Vec<Step<'a>>,
    /// Whether the other whole floats are given as integers, which every number type takes.
    pub lenient: bool,
    attempt: Attempt,
    /// How many items a sample keeps of each array off its path. The rest is cut in proportion.
    width: usize,
    /// Whether the last sample left something out.
    is_cut: bool,
    /// The fields, tags among them, that the type has asked for.
    required: BTreeSet<&'static str>,
    /// Where each large map has each required field, so that no map is searched twice for it.
    positions: HashMap<(*const Data<'a>, &'static str), Option<usize>>,
    allowance: usize,
    spent: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(root: &'a Data<'a>, attempt: Attempt) -> Self {
        Self {
            path: Vec::new(),
            lenient: false,
            attempt,
            width: 1,
            is_cut: false,
            required: BTreeSet::new(),
            positions: HashMap::new(),
            allowance: size(root).max(4096).saturating_mul(MAX_JSON_REREADS),
            spent: 0,
        }
    }

    /// Tries the same sample with `number` at the end of the path, and with the marker. The sample
    /// is bare if that leaves no doubt, and otherwise has this `context`.
    pub fn compare(&mut self, number: Number, context: Context) -> Result<[Trial; 2], Mismatch> {
        let real = Data::Number(number);
        if let Some(marked) = self.try_bare()? {
            return Ok([self.try_with(real, Context::Bare)?, marked]);
        }
        self.grow(self.spell(number), context)?;
        Ok([self.try_with(real, context)?, self.try_with(marker(), context)?])
    }

    /// The first step into the array or object at the end of the path. There is none into a
    /// `serde_json::Value`, which keeps any number.
    pub fn enter(&mut self, container: &'a Data<'a>) -> Result<Option<Step<'a>>, Mismatch> {
        let trial = match self.try_bare()? {
            Some(trial) => trial,
            None => self.try_with(marker(), Context::Cut)?,
        };
        if trial.only_reader() == Some(ANY_JSON) {
            return Ok(None);
        }
        // These are the words of serde's own visitors.
        let is_collection = |reader: &&str| matches!(*reader, "a sequence" | "a map");
        let is_record = |reader: &&str| {
            ["tuple", "array", "struct", "enum", "variant"].iter().any(|word| reader.contains(word))
        };
        let collections = trial.readers().filter(is_collection).count();
        let records = trial.readers().filter(is_record).count();
        let is_long = matches!(container, Data::Seq(items) if items.len() > FEW);
        let alone = is_long || collections > 0 && records == 0;
        let contested = collections + records > 1;
        Ok(Some(Step { container, index: 0, alone, contested }))
    }

    /// The trial of a bare sample with the marker, if just one type reads it.
    fn try_bare(&mut self) -> Result<Option<Trial>, Mismatch> {
        let trial = self.reach(marker)?;
        if trial.only_reader() == Some(ANY_JSON) {
            // A flattened map leaves its entries for the next flattened field to read again.
            let behind = self.reach(veiled_marker)?;
            if behind.readers().next().is_some() {
                return Ok(Some(behind));
            }
        }
        Ok(trial.only_reader().is_some().then_some(trial))
    }

    /// Adds to a bare sample the fields that the type asks for before it meets the marker.
    fn reach(&mut self, marker: fn() -> Data<'a>) -> Result<Trial, Mismatch> {
        loop {
            let trial = self.try_with(marker(), Context::Bare)?;
            match trial.heard[..] {
                [Heard::Missing(field)] if self.required.insert(field) => {}
                _ => return Ok(trial),
            }
        }
    }

    fn try_with(&mut self, value: Data<'a>, context: Context) -> Result<Trial, Mismatch> {
        if self.spent > self.allowance {
            return Err(Mismatch::new(format_args!(
                "checking the numbers in its tagged, untagged or flattened data would read it \
                 more than {MAX_JSON_REREADS} times"
            )));
        }
        self.is_cut = false;
        let trial = Trial::run(self.attempt, &self.along(0, value, context));
        // Nested untagged enums may try every combination of their variants on a marker.
        self.spent += trial.heard.len();
        Ok(trial)
    }

    /// Grows the samples until the type accepts one with `number`, or nothing is left out.
    fn grow(&mut self, number: Number, context: Context) -> Result<(), Mismatch> {
        loop {
            let trial = self.try_with(Data::Number(number), context)?;
            let known = self.required.len();
            // An untagged enum hides the error of a tuple that was cut, by taking another variant.
            let mut is_short = !trial.is_ok;
            for heard in trial.heard {
                match heard {
                    Heard::Missing(field) => _ = self.required.insert(field),
                    Heard::Length | Heard::Custom => is_short |= self.width < FEW,
                    _ => {}
                }
            }
            match self.required.len() > known {
                true => {}
                false if is_short && self.is_cut => self.width *= 2,
                false => return Ok(()),
            }
        }
    }

    /// A field on the path comes last, so that a variant which another field rules out has failed
    /// before it meets `value`.
    fn along(&mut self, depth: usize, value: Data<'a>, context: Context) -> Data<'a> {
        let Some(&Step { container, index, alone, contested }) = self.path.get(depth) else {
            return value;
        };
        let value = self.along(depth + 1, value, context);
        let width = if contested && context == Context::Full { usize::MAX } else { self.width };
        // A list gets neighbours only if a width that fits any tuple was not enough.
        let room = if alone { width / (2 * FEW) } else { width.saturating_mul(FEW) };
        self.spent += 1;
        if let Data::Seq(items) = container {
            let before = &items[index.saturating_sub(room)..index];
            let others = before.iter().chain(items[index + 1..].iter().take(room));
            let mut kept: Vec<_> = others.map(|item| self.copy(item, width)).collect();
            kept.insert(before.len(), value);
            self.is_cut |= kept.len() < items.len();
            Data::Seq(kept)
        } else {
            let room = if context == Context::Bare { 0 } else { room };
            let mut kept = self.fields(container, Some(index), room, width);
            kept.push((self.key(&entries(container)[index].0), value));
            Data::Map(kept)
        }
    }

    fn copy(&mut self, data: &'a Data<'a>, width: usize) -> Data<'a> {
        self.spent += 1;
        match data {
            Data::Number(number) => Data::Number(self.spell(*number)),
            Data::Text(text) => {
                let mut ends = width.saturating_mul(SHORT_TEXT)..text.len();
                let end = ends.find(|&end| text.is_char_boundary(end)).unwrap_or(text.len());
                self.is_cut |= end < text.len();
                self.spent += end / SHORT_TEXT;
                Data::text(&text[..end])
            }
            Data::Some(inner) => Data::Some(Box::new(self.copy(inner, width))),
            Data::Seq(items) => {
                self.is_cut |= width < items.len();
                Data::Seq(items.iter().take(width).map(|item| self.copy(item, width)).collect())
            }
            Data::Map(_) => Data::Map(self.fields(data, None, width.saturating_mul(FEW), width)),
            _ => self.key(data),
        }
    }

    /// A copy of what cannot be cut.
    fn key(&mut self, key: &'a Data<'a>) -> Data<'a> {
        self.spent += size(key) - 1;
        key.as_str().map_or_else(|| key.clone(), Data::text)
    }

    /// All the fields of `map` if there is `room`, and otherwise the required ones.
    fn fields(
        &mut self,
        map: &'a Data<'a>,
        except: Option<usize>,
        room: usize,
        width: usize,
    ) -> Vec<(Data<'a>, Data<'a>)> {
        let all = entries(map);
        let mut position = |name| {
            let search = || all.iter().position(|(key, _)| key.as_str() == Some(name));
            match all.len() <= FEW {
                true => search(),
                false => *self.positions.entry((ptr::from_ref(map), name)).or_insert_with(search),
            }
        };
        let kept: Vec<_> = match all.len() <= room {
            true => (0..all.len()).collect(),
            false => self.required.iter().filter_map(|name| position(*name)).collect(),
        };
        self.is_cut |= kept.len() < all.len();
        let others = kept.into_iter().filter(|&index| Some(index) != except);
        others.map(|index| (self.key(&all[index].0), self.copy(&all[index].1, width))).collect()
    }

    fn spell(&self, number: Number) -> Number {
        whole(number).filter(|_| self.lenient).unwrap_or(number)
    }
}

fn entries<'a>(map: &'a Data<'a>) -> &'a [(Data<'a>, Data<'a>)] {
    if let Data::Map(entries) = map { entries } else { &[] }
}

fn size(data: &Data<'_>) -> usize {
    1 + match data {
        Data::Text(text) => text.len() / SHORT_TEXT,
        Data::Bytes(bytes) => bytes.len() / SHORT_TEXT,
        _ => data.children().map(|(key, inner)| key.map_or(0, size) + size(inner)).sum(),
    }
}
