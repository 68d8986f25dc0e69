//! Trying a type on an argument in which one value is replaced.
//!
//! To read the whole argument for each of its numbers would take quadratic time. A sample leaves
//! out what is long, and gets back what the type turns out to need.

use std::collections::BTreeSet;
use std::mem;

use serde::de::Error as _;
use serde_json::{Error, Number, Value as Json};

use super::numbers::whole;
use super::probe::{Field, Heard, Probe, Trial};
use crate::dynamic::limits::MAX_JSON_REREADS;

/// serde's longest tuple or array. An object with more keys is taken for a map.
const FEW: usize = 32;

/// The length of text that counts as one value, and the least that a sample keeps.
const SHORT_TEXT: usize = 256;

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
        let width = mem::replace(&mut self.width, usize::MAX);
        let all = self.copy(self.root);
        self.width = width;
        (self.run)(all)
    }

    /// Tries the same sample with `number` at the end of the path, and with the marker.
    pub fn compare(&mut self, number: &Number) -> Result<(Trial, Trial), Error> {
        let mut marked = self.try_with(Probe::Marker)?;
        if marked.only_reader().is_none() {
            self.grow(&self.spell(number))?;
            marked = self.try_with(Probe::Marker)?;
        }
        Ok((self.try_with(Probe::Number(number.clone()))?, marked))
    }

    /// The first step into the array or object at the end of the path. There is none into a
    /// `serde_json::Value`, which keeps any number.
    pub fn enter(&mut self, container: &'a Json) -> Result<Option<Step<'a>>, Error> {
        let trial = self.try_with(Probe::Marker)?;
        if trial.only_reader() == Some("any valid JSON value") {
            return Ok(None);
        }
        let count = |words: &[&str]| {
            trial.readers().filter(|reader| words.iter().any(|word| reader.contains(word))).count()
        };
        // These are the words of serde's own visitors.
        let collections = count(&["a sequence", "a map"]);
        let records = count(&["tuple", "array", "struct", "enum", "variant"]);
        let is_long = container.as_array().is_some_and(|items| items.len() > FEW);
        let alone = is_long || collections > 0 && records == 0;
        Ok(Some(Step { container, index: 0, key: "", alone, contested: alone && collections > 1 }))
    }

    fn try_with(&mut self, value: Probe<'a>) -> Result<Trial, Error> {
        if self.spent > self.allowance {
            return Err(Error::custom(format_args!(
                "checking the numbers in its tagged, untagged or flattened data would read it \
                 more than {MAX_JSON_REREADS} times"
            )));
        }
        self.is_cut = false;
        Ok((self.run)(self.along(0, value)))
    }

    /// Grows the samples until the type accepts one with `number`, or nothing is left out.
    fn grow(&mut self, number: &Number) -> Result<(), Error> {
        loop {
            let trial = self.try_with(Probe::Number(number.clone()))?;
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
    fn along(&mut self, depth: usize, value: Probe<'a>) -> Probe<'a> {
        let Some(&Step { container, index, key, alone, .. }) = self.path.get(depth) else {
            return value;
        };
        let value = self.along(depth + 1, value);
        self.spent += text_size(key);
        // A list gets neighbours only if a width that fits any tuple was not enough.
        let room = if alone { self.width / (2 * FEW) } else { usize::MAX };
        if let Json::Array(items) = container {
            let before = &items[index.saturating_sub(room)..index];
            let after = items[index + 1..].iter().take(room);
            let mut kept: Vec<_> = before.iter().chain(after).map(|item| self.copy(item)).collect();
            kept.insert(before.len(), value);
            self.is_cut |= kept.len() < items.len();
            Probe::Array(kept)
        } else {
            let mut kept = self.fields(container, Some(key), room.min(self.scaled(FEW)));
            kept.push((Probe::Key(key), value));
            Probe::Object(kept)
        }
    }

    fn copy(&mut self, json: &'a Json) -> Probe<'a> {
        self.spent += 1;
        match json {
            Json::Null => Probe::Null,
            Json::Bool(flag) => Probe::Bool(*flag),
            Json::Number(number) => Probe::Number(self.spell(number)),
            Json::String(text) => {
                let end = (self.scaled(SHORT_TEXT)..text.len()).find(|&i| text.is_char_boundary(i));
                let kept = &text[..end.unwrap_or(text.len())];
                self.is_cut |= end.is_some();
                self.spent += kept.len() / SHORT_TEXT;
                Probe::Text(kept)
            }
            Json::Array(items) => {
                self.is_cut |= self.width < items.len();
                Probe::Array(items.iter().take(self.width).map(|item| self.copy(item)).collect())
            }
            Json::Object(_) => Probe::Object(self.fields(json, None, self.scaled(FEW))),
        }
    }

    /// All the fields of `object` if there is `room`, and otherwise the required ones.
    fn fields(&mut self, object: &'a Json, except: Option<&str>, room: usize) -> Vec<Field<'a>> {
        let Json::Object(fields) = object else { return Vec::new() };
        let kept: Vec<_> = match fields.len() <= room {
            true => fields.iter().collect(),
            false => self.required.iter().filter_map(|&key| fields.get_key_value(key)).collect(),
        };
        self.is_cut |= kept.len() < fields.len();
        let others = kept.into_iter().filter(|(key, _)| Some(key.as_str()) != except);
        let copy = |(key, field): (&'a String, _)| {
            self.spent += key.len() / SHORT_TEXT;
            (Probe::Key(key), self.copy(field))
        };
        others.map(copy).collect()
    }

    fn scaled(&self, least: usize) -> usize {
        self.width.saturating_mul(least)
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
