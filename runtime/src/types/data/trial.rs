//! Reading a type from trial input, and listening to the errors that it makes.
//!
//! serde's buffers are generic over the error type and nothing else, so errors are all that can
//! be seen of what happens in them. An untagged enum drops its variants' errors, so each is noted
//! as it is made.

use std::cell::RefCell;

use serde::de::{Expected, Unexpected};

use super::{Cursor, Data, Misread, Reader};
use crate::sync::Defer;

/// Reads the type that is on trial, and drops the value.
pub(super) type Attempt = fn(Reader<'_, '_, Misread>) -> Result<(), Misread>;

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

thread_local! {
    /// Present during a trial.
    static HEARD: RefCell<Option<Vec<Heard>>> = const { RefCell::new(None) };
}

pub(super) fn is_running() -> bool {
    HEARD.try_with(|heard| heard.borrow().is_some()).unwrap_or(false)
}

pub(super) fn note(heard: impl FnOnce() -> Heard) {
    if let Some(heard) = is_running().then(heard) {
        HEARD.with_borrow_mut(|all| all.get_or_insert_default().push(heard));
    }
}

impl Trial {
    pub fn run(attempt: Attempt, data: &Data<'_>) -> Self {
        // A `Deserialize` may itself make a call with JSON, or panic.
        let swap = |new| HEARD.try_with(|heard| heard.replace(new)).unwrap_or_default();
        let mut outer = swap(Some(Vec::new()));
        let _restore = Defer(|| drop(swap(outer.take())));
        let is_ok = attempt(Cursor::new(data).reader()).is_ok();
        Self { heard: swap(None).unwrap_or_default(), is_ok }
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
