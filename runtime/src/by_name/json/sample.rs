//! Trying a type on an argument in which one value is replaced.
//!
//! To read the whole argument for each of its numbers would take quadratic time. A sample leaves
//! out what is long, and gets back what the type turns out to need.

use std::collections::BTreeSet;

use serde::de::Error as _;
use serde_json::{Error, Number, Value as Json};

use super::numbers::whole;
use super::probe::{Field, Heard, Probe, Trial};
use crate::by_name::limits::MAX_JSON_REREADS;

/// serde's longest tuple or array. An object with more keys is taken for a map.
const FEW: usize = 32;

/// The length of text that counts as one value, and the least that a sample keeps.
const SHORT_TEXT: usize = 256;

/// What a `serde_json::Value` says that it expects.
const ANY_JSON: &str = "any valid JSON value";

/// The way from an array or object to one of its values.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub container: &'a Json,
    pub index: usize,
    pub key: &'a str,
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
    root: &'a Json,
    /// The way to the value that is replaced.
    pub path: Vec<Step<'a>>,
    /// Whether the other whole floats are given as integers, which every number type takes.
    pub lenient: bool,
    run: fn(Probe<'_>) -> Trial,
    /// How many items a sample keeps of each array off its path. The rest is cut in proportion.
    width: usize,
    /// Whether the last sample left something out.
    is_cut: bool,
    /// The fields, tags among them, that the type has asked for.
    required: BTreeSet<&'static str>,
    allowance: usize,
    spent: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(root: &'a Json, run: fn(Probe<'_>) -> Trial) -> Self {
        Self {
            root,
            path: Vec::new(),
            lenient: false,
            run,
            width: 1,
            is_cut: false,
            required: BTreeSet::new(),
            allowance: size(root).max(4096).saturating_mul(MAX_JSON_REREADS),
            spent: 0,
        }
    }

    /// Tries the whole argument.
    pub fn try_all(&mut self) -> Trial {
        (self.run)(self.copy(self.root, usize::MAX))
    }

    /// Tries the same sample with `number` at the end of the path, and with the marker. The sample
    /// is bare if that leaves no doubt, and otherwise has this `context`.
    pub fn compare(&mut self, number: &Number, context: Context) -> Result<[Trial; 2], Error> {
        let real = Probe::Number(number.clone());
        if let Some(marked) = self.try_bare()? {
            return Ok([self.try_with(real, Context::Bare)?, marked]);
        }
        self.grow(&self.spell(number), context)?;
        Ok([self.try_with(real, context)?, self.try_with(Probe::Marker, context)?])
    }

    /// The first step into the array or object at the end of the path. There is none into a
    /// `serde_json::Value`, which keeps any number.
    pub fn enter(&mut self, container: &'a Json) -> Result<Option<Step<'a>>, Error> {
        let trial = match self.try_bare()? {
            Some(trial) => trial,
            None => self.try_with(Probe::Marker, Context::Cut)?,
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
        let is_long = container.as_array().is_some_and(|items| items.len() > FEW);
        let alone = is_long || collections > 0 && records == 0;
        let contested = collections + records > 1;
        Ok(Some(Step { container, index: 0, key: "", alone, contested }))
    }

    /// The trial of a bare sample with the marker, if just one type reads it.
    fn try_bare(&mut self) -> Result<Option<Trial>, Error> {
        let trial = self.reach(|| Probe::Marker)?;
        if trial.only_reader() == Some(ANY_JSON) {
            // A flattened map leaves its entries for the next flattened field to read again.
            let behind = self.reach(|| Probe::Veiled(4))?;
            if behind.readers().next().is_some() {
                return Ok(Some(behind));
            }
        }
        Ok(trial.only_reader().is_some().then_some(trial))
    }

    /// Adds to a bare sample the fields that the type asks for before it meets the marker.
    fn reach(&mut self, marker: fn() -> Probe<'a>) -> Result<Trial, Error> {
        loop {
            let trial = self.try_with(marker(), Context::Bare)?;
            match trial.heard[..] {
                [Heard::Missing(field)] if self.required.insert(field) => {}
                _ => return Ok(trial),
            }
        }
    }

    fn try_with(&mut self, value: Probe<'a>, context: Context) -> Result<Trial, Error> {
        if self.spent > self.allowance {
            return Err(Error::custom(format_args!(
                "checking the numbers in its tagged, untagged or flattened data would read it \
                 more than {MAX_JSON_REREADS} times"
            )));
        }
        self.is_cut = false;
        let trial = (self.run)(self.along(0, value, context));
        // Nested untagged enums may try every combination of their variants on a marker.
        self.spent += trial.heard.len();
        Ok(trial)
    }

    /// Grows the samples until the type accepts one with `number`, or nothing is left out.
    fn grow(&mut self, number: &Number, context: Context) -> Result<(), Error> {
        loop {
            let trial = self.try_with(Probe::Number(number.clone()), context)?;
            let known = self.required.len();
            // An untagged enum hides the error of a tuple that was cut, by taking another variant.
            let mut is_short = trial.outcome.is_err();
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
    fn along(&mut self, depth: usize, value: Probe<'a>, context: Context) -> Probe<'a> {
        let Some(&Step { container, index, key, alone, contested }) = self.path.get(depth) else {
            return value;
        };
        let value = self.along(depth + 1, value, context);
        let width = if contested && context == Context::Full { usize::MAX } else { self.width };
        // A list gets neighbours only if a width that fits any tuple was not enough.
        let room = if alone { width / (2 * FEW) } else { width.saturating_mul(FEW) };
        self.spent += text_size(key);
        if let Json::Array(items) = container {
            let before = &items[index.saturating_sub(room)..index];
            let others = before.iter().chain(items[index + 1..].iter().take(room));
            let mut kept: Vec<_> = others.map(|item| self.copy(item, width)).collect();
            kept.insert(before.len(), value);
            self.is_cut |= kept.len() < items.len();
            Probe::Array(kept)
        } else {
            let room = if context == Context::Bare { 0 } else { room };
            let mut kept = self.fields(container, Some(key), room, width);
            kept.push((Probe::Key(key), value));
            Probe::Object(kept)
        }
    }

    fn copy(&mut self, json: &'a Json, width: usize) -> Probe<'a> {
        self.spent += 1;
        match json {
            Json::Null => Probe::Null,
            Json::Bool(flag) => Probe::Bool(*flag),
            Json::Number(number) => Probe::Number(self.spell(number)),
            Json::String(text) => {
                let mut ends = width.saturating_mul(SHORT_TEXT)..text.len();
                let end = ends.find(|&end| text.is_char_boundary(end)).unwrap_or(text.len());
                self.is_cut |= end < text.len();
                self.spent += end / SHORT_TEXT;
                Probe::Text(&text[..end])
            }
            Json::Array(items) => {
                self.is_cut |= width < items.len();
                Probe::Array(items.iter().take(width).map(|item| self.copy(item, width)).collect())
            }
            Json::Object(_) => {
                Probe::Object(self.fields(json, None, width.saturating_mul(FEW), width))
            }
        }
    }

    /// All the fields of `object` if there is `room`, and otherwise the required ones.
    fn fields(
        &mut self,
        object: &'a Json,
        except: Option<&str>,
        room: usize,
        width: usize,
    ) -> Vec<Field<'a>> {
        let Json::Object(fields) = object else { return Vec::new() };
        let kept: Vec<_> = match fields.len() <= room {
            true => fields.iter().collect(),
            false => self.required.iter().filter_map(|&key| fields.get_key_value(key)).collect(),
        };
        self.is_cut |= kept.len() < fields.len();
        let others = kept.into_iter().filter(|(key, _)| Some(key.as_str()) != except);
        let copy = |(key, field): (&'a String, _)| {
            self.spent += key.len() / SHORT_TEXT;
            (Probe::Key(key), self.copy(field, width))
        };
        others.map(copy).collect()
    }

    fn spell(&self, number: &Number) -> Number {
        whole(number).filter(|_| self.lenient).unwrap_or_else(|| number.clone())
    }
}

fn text_size(text: &str) -> usize {
    1 + text.len() / SHORT_TEXT
}

fn size(json: &Json) -> usize {
    match json {
        Json::String(text) => text_size(text),
        Json::Array(items) => 1 + items.iter().map(size).sum::<usize>(),
        Json::Object(map) => 1 + map.iter().map(|(k, v)| text_size(k) + size(v)).sum::<usize>(),
        _ => 1,
    }
}
