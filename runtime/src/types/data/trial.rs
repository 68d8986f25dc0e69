//! Reading a type from trial input, and listening to the errors that it makes.
//!
//! serde's buffers are generic over the error type and nothing else, so errors are all that can
//! be seen of what happens in them. An untagged enum drops its variants' errors, so each is noted
//! as it is made.
//!
//! An object that may be thrown away is a *draft*, which runs neither `#[init]` nor `#[dealloc]`.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem;

use serde::de::{Expected, Unexpected};

use super::{Cursor, Data, Misread, Reader};
use crate::{Id, Object};

/// Reads the type that is on trial, and drops the value.
pub(super) type Attempt = fn(Reader<'_, Data<'_>, Misread>) -> Result<(), Misread>;

/// Bytes that are neither a `String` nor a `CString`. Each type that meets them says what it
/// expected.
pub(super) fn marker<'a>() -> Data<'a> {
    Data::Bytes(b"\0\xff".into())
}

/// A marker that a `serde_json::Value` lets pass.
pub(super) fn veiled_marker<'a>() -> Data<'a> {
    (0..4).fold(Data::Null, |inner, _| Data::Some(Box::new(inner)))
}

/// An error that was made during a trial.
#[derive(PartialEq)]
pub(super) enum Heard {
    /// The marker was met by a type that expected this, such as `f32` or `a sequence`.
    Reader(String),
    WholeFloat,
    Missing(&'static str),
    Length,
    /// A type's own complaint, such as that of an untagged enum when no variant matches.
    Custom,
    Mismatch,
}

pub(super) struct Trial {
    pub heard: Vec<Heard>,
    pub is_ok: bool,
}

/// One reading of an argument, or of a sample of it.
#[derive(Default)]
pub(super) struct Pass {
    stage: Stage,
    /// In a trial, every error. While in doubt, the refusals of whole floats.
    heard: Vec<Heard>,
    /// The objects that the first pass set up before it had any doubt.
    made: VecDeque<Id<Object>>,
    /// The objects that were not set up, children first. They outlive the value that was read.
    drafts: Vec<Id<Object>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    First,
    /// The first pass, once a whole float may have gone into a buffer.
    InDoubt,
    Trial,
    /// What is read is kept, as it is outside any call.
    #[default]
    Last,
}

thread_local! {
    static PASS: RefCell<Option<Pass>> = const { RefCell::new(None) };
}

#[inline]
fn with_pass<R>(access: impl FnOnce(&mut Pass) -> R) -> Option<R> {
    PASS.try_with(|pass| pass.borrow_mut().as_mut().map(access)).ok()?
}

#[inline]
fn swap(new: Option<Pass>) -> Option<Pass> {
    PASS.try_with(|pass| pass.replace(new)).ok()?
}

/// Holds the pass around the current one, since a `Deserialize` may itself make a call with JSON.
pub(super) struct Open(Option<Pass>);

impl Open {
    /// Gives the first pass, unless what it read can be kept.
    pub fn end_first(self) -> Option<Box<Pass>> {
        with_pass(|pass| {
            (pass.heard.len() + pass.drafts.len() > 0).then(|| mem::take(pass).into())
        })?
    }
}

impl Drop for Open {
    #[inline]
    fn drop(&mut self) {
        drop(swap(self.0.take()));
    }
}

impl Pass {
    fn open(mut self, stage: Stage) -> Open {
        self.stage = stage;
        Open(swap(Some(self)))
    }

    pub fn first() -> Open {
        Self::default().open(Stage::First)
    }

    pub fn again(self) -> Open {
        self.open(Stage::Last)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        while let Some(draft) = self.drafts.pop() {
            draft.discard();
        }
    }
}

/// Runs the `#[init]` fns of an object that has just been read, if the pass is sure to keep it.
///
/// Up to its doubt, the first pass reads what the last does, so that takes over its objects in turn.
pub(crate) fn finish_object(object: Id<Object>) -> Id<Object> {
    let substitute = with_pass(|pass| {
        let substitute = match pass.stage {
            Stage::First => return None,
            Stage::InDoubt | Stage::Trial => object.clone(),
            Stage::Last => pass.made.pop_front()?,
        };
        pass.drafts.push(object.clone());
        Some(substitute)
    });
    substitute.flatten().unwrap_or_else(|| {
        // What an `#[init]` reads is no part of the argument.
        let outside = Open(swap(None));
        let object = object.set_up();
        drop(outside);
        with_pass(|pass| (pass.stage == Stage::First).then(|| pass.made.push_back(object.clone())));
        object
    })
}

/// Says that a whole float is being read with no type named.
pub(super) fn doubt() {
    with_pass(|pass| (pass.stage == Stage::First).then(|| pass.stage = Stage::InDoubt));
}

pub(super) fn is_running() -> bool {
    with_pass(|pass| pass.stage) == Some(Stage::Trial)
}

pub(super) fn note(heard: impl Fn() -> Heard) {
    let heard = match with_pass(|pass| pass.stage) {
        Some(Stage::Trial) => heard(),
        Some(Stage::InDoubt) if heard() == Heard::WholeFloat => Heard::WholeFloat,
        _ => return,
    };
    with_pass(|pass| pass.heard.push(heard));
}

impl Trial {
    pub fn run(attempt: Attempt, data: &Data<'_>) -> Self {
        let _open = Pass::default().open(Stage::Trial);
        let is_ok = attempt(Cursor::new().reader(data)).is_ok();
        Self { heard: with_pass(|pass| mem::take(&mut pass.heard)).unwrap_or_default(), is_ok }
    }

    /// What was expected by each type that met the marker.
    pub fn readers(&self) -> impl Iterator<Item = &str> {
        self.heard.iter().filter_map(Heard::reader)
    }

    /// The reader of the marker, if its error was the only one and was not dropped.
    pub fn only_reader(&self) -> Option<&str> {
        self.readers().next().filter(|_| self.heard.len() == 1 && !self.is_ok)
    }

    pub fn count(&self, kind: &Heard) -> usize {
        self.heard.iter().filter(|&heard| heard == kind).count()
    }
}

impl Heard {
    pub fn reader(&self) -> Option<&str> {
        if let Self::Reader(expected) = self { Some(expected) } else { None }
    }

    pub fn of(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Bytes(_) | Unexpected::Option => Self::Reader(expected.to_string()),
            Unexpected::Float(float) if float.fract() == 0.0 => Self::WholeFloat,
            _ => Self::Mismatch,
        }
    }
}
