//! Where inside a value a conversion failed, and why.

use std::fmt;

use super::name::{is_identifier, printable};
use super::number::Number;

/// The longest path or reason in an error. Both can hold keys from outside, of any size.
const MAX_CHARS: usize = 300;

#[derive(Debug)]
pub(crate) struct Mismatch {
    /// Empty, or a run of [`Step`]s.
    pub path: String,
    pub reason: String,
}

impl Mismatch {
    pub fn new(reason: impl ToString) -> Self {
        Self { path: String::new(), reason: reason.to_string() }
    }

    /// The same mismatch, seen from one step further out.
    pub fn within(self, step: Step<'_>) -> Self {
        Self { path: format!("{step}{}", self.path), ..self }
    }

    /// The path and the reason, each fit for one line of a log.
    #[cfg(feature = "serde")]
    pub fn into_parts(self) -> (String, String) {
        (abridged(&self.path), abridged(&self.reason))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "at `{}`: ", abridged(self.path.trim_start_matches('.')))?;
        }
        f.write_str(&abridged(&self.reason))
    }
}

/// Both ends of a path or a reason matter, so a long one loses its middle.
fn abridged(text: &str) -> String {
    let mut text = printable(text).into_owned();
    let boundaries = || text.char_indices().map(|(index, _)| index);
    let kept = MAX_CHARS / 2;
    if let (Some(head), Some(tail)) = (boundaries().nth(kept), boundaries().nth_back(kept))
        && head < tail
    {
        text.replace_range(head..tail, "…");
    }
    text
}

#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    Index(usize),
    Key(&'a str),
    Number(Number),
    Unknown,
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Key(key) if is_identifier(key) => write!(f, ".{key}"),
            Self::Key(key) => write!(f, "[{key:?}]"),
            Self::Number(key) => write!(f, "[{key}]"),
            Self::Unknown => f.write_str("[?]"),
        }
    }
}
