//! Why a text is not an encoding.

use std::error::Error;
use std::fmt::{self, Display, Formatter};

use super::{MAX_DEPTH, MAX_LEN};

/// The error from parsing an [`Encoding`](super::Encoding) or a
/// [`MethodEncoding`](super::MethodEncoding).
///
/// ```
/// let error = objrt::encoding::Encoding::parse("[4i").unwrap_err();
/// assert_eq!(error.position(), 3);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub(super) kind: ParseErrorKind,
    pub(super) position: usize,
}

/// The cause of a [`ParseError`].
///
/// ```
/// # use objrt::encoding::{Encoding, ParseErrorKind};
/// assert_eq!(*Encoding::parse("[04i]").unwrap_err().kind(), ParseErrorKind::LeadingZero);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The text does not go on as the grammar requires.
    Unexpected {
        /// What should have come, in words.
        expected: &'static str,
        /// What came instead, or `None` at the end of the text.
        found: Option<char>,
    },
    /// A number starts with a zero, so it would not print back as written.
    LeadingZero,
    /// A length, width or offset does not fit its integer type.
    NumberTooLarge,
    /// Types are nested deeper than [`MAX_DEPTH`].
    TooDeep,
    /// The text is longer than [`MAX_LEN`].
    TooLong,
}

impl ParseError {
    /// Returns the cause.
    pub fn kind(&self) -> &ParseErrorKind {
        &self.kind
    }

    /// Returns the byte offset of the mistake, which is always on a character boundary.
    pub fn position(&self) -> usize {
        self.position
    }
}

impl Display for ParseError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { kind, position } = self;
        write!(f, "invalid type encoding at byte {position}: {kind}")
    }
}

impl Error for ParseError {}

impl Display for ParseErrorKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unexpected { expected, found } => match found {
                Some(found) => write!(f, "expected {expected}, found {found:?}"),
                None => write!(f, "expected {expected}, but the text ends"),
            },
            Self::LeadingZero => f.write_str("the number has a leading zero"),
            Self::NumberTooLarge => f.write_str("the number is too large"),
            Self::TooDeep => write!(f, "types are nested more than {MAX_DEPTH} deep"),
            Self::TooLong => write!(f, "the text is longer than {MAX_LEN} bytes"),
        }
    }
}
