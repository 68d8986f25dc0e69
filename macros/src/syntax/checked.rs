//! Having the compiler check a user's type, with one error however often the type is used.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

/// A constant that compiles only if `ty` meets the runtime's `bound`.
pub fn assert(ty: impl ToTokens, bound: &str) -> TokenStream {
    let bound = format_ident!("{bound}");
    quote!(<#ty as __rt::#bound>::OK)
}

/// A type that is `ty` if it meets `bound`, and otherwise silences the code that uses it.
pub fn checked(ty: impl ToTokens, bound: &str) -> TokenStream {
    let assertion = assert(&ty, bound);
    quote!(__rt::Checked<#ty, { #assertion }>)
}

/// `dyn path`, spanned as the path is, so that an error about it points there.
pub fn dyn_of(path: &syn::Path) -> TokenStream {
    let keyword = syn::Token![dyn](syn::spanned::Spanned::span(path));
    quote!(#keyword #path)
}
