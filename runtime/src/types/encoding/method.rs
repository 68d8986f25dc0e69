//! The encoding of a whole method.

use std::ffi::{c_int, c_void};
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::parse::Parser;
use super::{Encoding, ParseError};

/// The receiver and the selector, which come before a method's own arguments.
const IMPLICIT_ARGUMENTS: usize = 2;

const POINTER_SIZE: usize = size_of::<*const c_void>();

/// The encoding of a method: its result, receiver, selector and arguments.
///
/// Compilers add the size of the argument frame and each argument's offset (`v24@0:8@16`);
/// people usually leave them out (`v@:@`). Both forms print back as written, and so are unequal:
/// to compare only types, compare [`result`](Self::result) and [`arguments`](Self::arguments).
///
/// ```
/// let method = objrt::encoding::MethodEncoding::parse("v24@0:8@16").unwrap();
/// assert_eq!((method.arguments().len(), method.frame_size()), (1, Some(24)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MethodEncoding {
    result: Encoding,
    frame_size: Option<usize>,
    /// Starts with the implicit arguments. Has offsets exactly if there is a frame size.
    arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Argument {
    encoding: Encoding,
    offset: Option<usize>,
}

impl MethodEncoding {
    /// Encodes a method as clang does, given each argument's encoding and `size_of`.
    ///
    /// The receiver and selector are added in front. Offsets are running sums without alignment,
    /// in which an integer counts for at least an `int` and an array for a pointer. They saturate
    /// at `usize::MAX`.
    ///
    /// ```
    /// use objrt::encoding::{Encoding, MethodEncoding};
    ///
    /// let arguments = [(Encoding::Char, 1), (Encoding::Double, 8)];
    /// let method = MethodEncoding::new(Encoding::Void, arguments);
    /// # #[cfg(target_pointer_width = "64")]
    /// assert_eq!(method.to_string(), "v28@0:8c16d20");
    /// ```
    pub fn new(result: Encoding, arguments: impl IntoIterator<Item = (Encoding, usize)>) -> Self {
        let implicit = [Encoding::Object, Encoding::Sel].map(|pointer| (pointer, POINTER_SIZE));
        let mut frame_size = 0_usize;
        let place = |(encoding, size)| {
            let offset = Some(frame_size);
            frame_size = frame_size.saturating_add(size_in_frame(&encoding, size));
            Argument { encoding, offset }
        };
        let arguments = implicit.into_iter().chain(arguments).map(place).collect();
        Self { result, frame_size: Some(frame_size), arguments }
    }

    /// Reads a method encoding. Offsets are kept as written, not checked against the types.
    ///
    /// # Errors
    ///
    /// Fails as [`Encoding::parse`] does, if the arguments do not start with a receiver and a
    /// selector, or if only some of the numbers are given.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        const DIGITS: &[char] = &['0', '1', '2', '3', '4', '5', '6', '7', '8', '9'];

        let mut parser = Parser::new(text)?;
        let result = parser.encoding(DIGITS)?;
        let framed = parser.at_number();
        let number = |parser: &mut Parser<'_>| {
            let number = framed.then(|| parser.number("a frame offset"));
            number.transpose()
        };
        let frame_size = number(&mut parser)?;

        let mut arguments = Vec::new();
        while arguments.len() < IMPLICIT_ARGUMENTS || parser.peek().is_some() {
            let start = parser.clone();
            let encoding = parser.encoding(if framed { DIGITS } else { &[] });
            match (arguments.len(), encoding.as_ref().map(Encoding::unqualified)) {
                (0, Ok(Encoding::Object | Encoding::TypedObject(_) | Encoding::Class)) => {}
                (0, _) => return Err(start.expected("the receiver, `@`")),
                (1, Ok(Encoding::Sel)) => {}
                (1, _) => return Err(start.expected("the selector, `:`")),
                // Clang always writes offsets, so a space in a text without them is a typo.
                (_, Ok(Encoding::Blank)) if !framed => return Err(start.expected("a type")),
                _ => {}
            }
            arguments.push(Argument { encoding: encoding?, offset: number(&mut parser)? });
        }
        Ok(Self { result, frame_size, arguments })
    }

    /// Returns the type of the result.
    pub fn result(&self) -> &Encoding {
        &self.result
    }

    /// Returns the types of the arguments, without the receiver and the selector.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = &Encoding> + Clone {
        let explicit = &self.arguments[IMPLICIT_ARGUMENTS..];
        explicit.iter().map(|argument| &argument.encoding)
    }

    /// Returns the size of the argument frame, if the encoding has offsets.
    pub fn frame_size(&self) -> Option<usize> {
        self.frame_size
    }

    /// Returns the frame offset of the argument at `index` in [`arguments`](Self::arguments), if
    /// there is such an argument and the encoding has offsets.
    pub fn argument_offset(&self, index: usize) -> Option<usize> {
        self.arguments[IMPLICIT_ARGUMENTS..].get(index)?.offset
    }
}

/// What an argument counts for once C has promoted it, or decayed it to a pointer.
fn size_in_frame(encoding: &Encoding, size: usize) -> usize {
    use Encoding::{Array, Bool, Char, Short, UChar, UShort};

    match encoding.unqualified() {
        Bool | Char | UChar | Short | UShort => size_of::<c_int>(),
        Array(..) => POINTER_SIZE,
        _ => size,
    }
}

impl FromStr for MethodEncoding {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}

impl Display for MethodEncoding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut write = |encoding: &Encoding, number: Option<usize>| match number {
            Some(number) => write!(f, "{encoding}{number}"),
            None => write!(f, "{encoding}"),
        };
        write(&self.result, self.frame_size)?;
        let mut arguments = self.arguments.iter();
        arguments.try_for_each(|argument| write(&argument.encoding, argument.offset))
    }
}
