//! The procedural macros of objrt. Use them through the `objrt` crate, which documents them.

#![forbid(unsafe_code)]

mod attribute;
mod block;
mod class;
mod encode;
mod expr;
mod method;
mod outline;
mod protocol;
mod proxy;
mod syntax;
#[cfg(test)]
mod tests;

use proc_macro::TokenStream;

#[allow(missing_docs, reason = "documented where `objrt` re-exports it")]
#[proc_macro_attribute]
pub fn objc_class(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::objc_class(options.into(), item.into()).into()
}

#[allow(missing_docs, reason = "documented where `objrt` re-exports it")]
#[proc_macro_attribute]
pub fn objc_category(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::objc_category(options.into(), item.into()).into()
}

#[allow(missing_docs, reason = "documented where `objrt` re-exports it")]
#[proc_macro_attribute]
pub fn objc_protocol(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::objc_protocol(options.into(), item.into()).into()
}

#[allow(missing_docs, reason = "documented where `objrt` re-exports it")]
#[proc_macro_attribute]
pub fn objc_proxy(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::objc_proxy(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn rename(options: TokenStream, item: TokenStream) -> TokenStream {
    method::hidden::rename(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn without_allows(_: TokenStream, item: TokenStream) -> TokenStream {
    syntax::tokens::without_attrs(item.into(), &["allow"]).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn generated(_: TokenStream, item: TokenStream) -> TokenStream {
    syntax::tokens::all_generated(item.into()).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn tag(names: TokenStream, item: TokenStream) -> TokenStream {
    method::tags::stray(names.into(), item.into()).into()
}

macro_rules! stray_attributes {
    ($($name:ident)*) => {$(
        #[doc(hidden)]
        #[proc_macro_attribute]
        pub fn $name(_: TokenStream, item: TokenStream) -> TokenStream {
            attribute::stray(stringify!($name), item.into()).into()
        }
    )*};
}

stray_attributes! {
    constructor dealloc does_not_recognize_selector export forward_invocation
    forwarding_target_for_selector initialize load method_signature_for_selector optional overrides
    resolve_class_method resolve_instance_method selector
}

macro_rules! class_derives {
    ($($function:ident $derive:ident $name:literal $($helper:ident)?,)*) => {$(
        #[doc(hidden)]
        #[proc_macro_derive($derive, attributes(objrt_derive $(, $helper)?))]
        pub fn $function(input: TokenStream) -> TokenStream {
            class::derives::expand($name, input.into()).into()
        }
    )*};
}

class_derives! {
    class_partial_eq ClassPartialEq "PartialEq",
    class_eq ClassEq "Eq",
    class_hash ClassHash "Hash",
    class_serialize ClassSerialize "Serialize" serde,
    class_deserialize ClassDeserialize "Deserialize" serde,
}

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

#[doc(hidden)]
#[proc_macro]
pub fn msg_send(input: TokenStream) -> TokenStream {
    expr::expand(input.into(), expr::send::msg_send).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn try_msg_send(input: TokenStream) -> TokenStream {
    expr::expand(input.into(), expr::send::try_msg_send).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn sel(input: TokenStream) -> TokenStream {
    expr::expand(input.into(), expr::sel::sel).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn imp(input: TokenStream) -> TokenStream {
    expr::expand(input.into(), expr::imp::imp).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn method(input: TokenStream) -> TokenStream {
    expr::expand(input.into(), expr::method_ref::method).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn class_call(input: TokenStream) -> TokenStream {
    expr::expand(input.into(), expr::method_ref::class_call).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn property(input: TokenStream) -> TokenStream {
    expr::expand(input.into(), expr::method_ref::property).into()
}
