//! Objective-C type encodings: the strings that `@encode` gives and that methods carry.
//!
//! [`Encoding`] describes one type and [`MethodEncoding`] one method. Both read clang's output
//! and print it back unchanged. [`Encode`] gives a Rust type the encoding of its C counterpart.
//!
//! ```
//! use objrt::encoding::{Encode, Encoding, MethodEncoding};
//!
//! assert_eq!(<*const [i32; 4]>::encoding().to_string(), "r^[4i]");
//!
//! let method = MethodEncoding::parse("q24@0:8@16")?;
//! assert_eq!(*method.result(), i64::encoding());
//! assert!(method.arguments().eq([&Encoding::Object]));
//! # Ok::<(), objrt::encoding::ParseError>(())
//! ```

mod encode;
mod error;
mod layout;
mod method;
mod nesting;
mod parse;
mod print;
mod shape;
mod tree;

pub use encode::Encode;
pub use error::{ParseError, ParseErrorKind};
pub use method::MethodEncoding;
/// Derives [`Encode`](trait@Encode).
///
/// ```
/// # use objrt::Encode;
/// #[derive(Encode)]
/// #[repr(C)]
/// struct Point(f64, f64);
///
/// assert_eq!(Point::encoding().to_string(), "{Point=dd}");
/// ```
///
pub use objrt_macros::Encode;
pub use parse::{MAX_DEPTH, MAX_LEN};
#[doc(hidden)]
pub use shape::Derived;
#[doc(hidden)]
pub use shape::Shape;
pub use tree::{BitField, Encoding, Field, Qualifier, Record};

#[doc(hidden)]
pub use crate::raw::{Member, Proof};
