//! The [`Encode`] trait. Its impls for the standard library are in `raw`, since C calls trust them.

use super::{Encoding, Proof, Shape};

/// A Rust type that has a counterpart in C, and so an Objective-C type encoding.
///
/// Derive it for structs, unions and fieldless enums:
///
/// ```
/// use objrt::Encode;
///
/// #[derive(Encode)]
/// #[repr(C)]
/// struct Node {
///     value: i32,
///     next: *mut Node,
/// }
///
/// assert_eq!(Node::encoding().to_string(), "{Node=i^{Node}}");
/// ```
///
/// Implementing it by hand is for types that Rust cannot declare as C does, such as a struct with
/// bit-fields. There, spell out a pointer back to `Self` (`^{Name}`): asking for
/// `<*mut Self>::encoding()` would never return.
///
/// An encoding describes a type, and `unsafe` code must not rest on it: objrt lets a value cross to
/// C only if it has checked the type's fields itself, as it does for a derived struct. Even for a
/// true encoding:
///
/// - A struct may be packed or over-aligned, so [`Encoding::layout`] need not be its layout.
/// - Not every value of the C type need be a valid `Self`: consider an enum, or `NonNull`.
/// - C passes no array by value, and has no value of type `void`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no Objective-C type encoding",
    label = "this type has no counterpart in C",
    note = "for a struct, union or fieldless enum of your own, add `#[repr(C)]` and `#[derive(Encode)]`",
    note = "otherwise use a type that C has: a number, `bool`, an array, a raw pointer or an `extern \"C\" fn`"
)]
pub trait Encode: Sized {
    /// Returns what `@encode` gives for the C counterpart.
    fn encoding() -> Encoding;

    #[doc(hidden)]
    const __PROOF: Proof<Self> = Proof::NONE;

    /// Describes the type without visiting its parts, which may lead back to it.
    #[doc(hidden)]
    fn __shape() -> Shape {
        Shape::Known(Self::encoding())
    }
}
