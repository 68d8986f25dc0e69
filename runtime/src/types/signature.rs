//! The public description of a method's types.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use super::encoding::{Encoding, MethodEncoding, ParseError};
use super::selector::Sel;
use crate::raw::Type;
use crate::raw::shape::{Param, Shape};

/// The types of a method or a message. Objective-C's `NSMethodSignature`.
///
/// One that comes from Rust code knows its Rust types, and displays as `fn(&str) -> String`. One
/// that was parsed knows only its encoding, and displays as that.
///
/// ```
/// use objrt::Signature;
///
/// let signature = Signature::parse("v@:@@")?;
/// assert_eq!(signature.arg_count(), 2);
/// # Ok::<(), objrt::encoding::ParseError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Signature(Repr);

#[derive(Clone, PartialEq, Eq)]
enum Repr {
    Rust(Cow<'static, Shape>),
    Encoded(MethodEncoding),
}

impl Signature {
    /// Reads an Objective-C method encoding, with or without frame offsets.
    ///
    /// # Errors
    ///
    /// If the text is malformed, with the position.
    pub fn parse(encoding: &str) -> Result<Self, ParseError> {
        MethodEncoding::parse(encoding).map(Self::from)
    }

    /// The shape is not interned, because a call by name can make any number of them.
    pub(crate) fn new(params: Vec<Param>, result: Type) -> Self {
        Self(Repr::Rust(Cow::Owned(Shape::new(params, result, None))))
    }

    pub(crate) fn of(shape: &'static Shape) -> Self {
        Self(Repr::Rust(Cow::Borrowed(shape)))
    }

    /// The signature of a method that takes whatever it is sent.
    pub(crate) fn unknown(selector: Sel) -> Self {
        let arg = (Encoding::Unknown, size_of::<usize>());
        let args = std::iter::repeat_n(arg, selector.arg_count());
        MethodEncoding::new(Encoding::Unknown, args).into()
    }

    /// The number of arguments, not counting receiver and selector.
    pub fn arg_count(&self) -> usize {
        match &self.0 {
            Repr::Rust(shape) => shape.params.len(),
            Repr::Encoded(encoding) => encoding.arguments().len(),
        }
    }

    /// The Rust types of the parameters, if they are known.
    pub fn params(&self) -> Option<&[Param]> {
        match &self.0 {
            Repr::Rust(shape) => Some(&shape.params),
            Repr::Encoded(_) => None,
        }
    }

    /// The Rust type of the result, if it is known.
    pub fn result(&self) -> Option<Type> {
        match &self.0 {
            Repr::Rust(shape) => Some(shape.result),
            Repr::Encoded(_) => None,
        }
    }

    /// The Objective-C encoding, which displays as in `v24@0:8@16`.
    pub fn encoding(&self) -> MethodEncoding {
        match &self.0 {
            Repr::Rust(shape) => shape.encoding(),
            Repr::Encoded(encoding) => encoding.clone(),
        }
    }
}

impl From<MethodEncoding> for Signature {
    fn from(encoding: MethodEncoding) -> Self {
        Self(Repr::Encoded(encoding))
    }
}

impl FromStr for Signature {
    type Err = ParseError;

    fn from_str(encoding: &str) -> Result<Self, ParseError> {
        Self::parse(encoding)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Encoded(encoding) => encoding.fmt(f),
            Repr::Rust(shape) => shape.fmt(f),
        }
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signature({self})")
    }
}
