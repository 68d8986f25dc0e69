//! The procedural macros of objrt.

mod encode;

use proc_macro::TokenStream;

/// Gives a struct, union or fieldless enum the type encoding of its C counterpart.
///
/// | Declaration | Encodes as |
/// |---|---|
/// | `#[repr(C)]` struct, packed or not | `{Name=..}` |
/// | `#[repr(C)]` union | `(Name=..)` |
/// | `#[repr(transparent)]` struct | its field |
/// | `#[repr(C)]` or `#[repr(u8)]` (and so on) enum | its integer type |
///
/// Every field must be `Encode`. Markers such as `PhantomData` are left out of the encoding.
///
/// # Options
///
/// - `#[encode(name = "CName")]` sets the C tag, which is otherwise the type's name without
///   generic arguments. `"?"` makes the type anonymous.
/// - `#[encode(bound(T: Trait))]` replaces the inferred bounds, which ask `Encode` of each type
///   parameter that a field uses outside `PhantomData` and function pointers.
/// - `#[encode(crate = path)]` says where to find `objrt`.
#[proc_macro_derive(Encode, attributes(encode))]
pub fn derive_encode(input: TokenStream) -> TokenStream {
    encode::derive(input.into()).into()
}
