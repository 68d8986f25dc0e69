//! Questions that a macro cannot answer, and so puts to the compiler.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

/// A constant that compiles only if `ty` meets the runtime's `bound`.
pub fn assert(ty: impl ToTokens, bound: &str) -> TokenStream {
    let bound = format_ident!("{bound}");
    quote!(<#ty as __rt::#bound>::OK)
}

/// A type that is `ty` if it meets `bound`, and otherwise is one error however often it is used.
pub fn checked(ty: impl ToTokens, bound: &str) -> TokenStream {
    let assertion = assert(&ty, bound);
    quote!(__rt::Checked<#ty, { #assertion }>)
}

/// `dyn path`, spanned as the path is, so that an error about it points there.
pub fn dyn_of(path: &syn::Path) -> TokenStream {
    let keyword = syn::Token![dyn](syn::spanned::Spanned::span(path));
    quote!(#keyword #path)
}

/// Runs a `Search` of the runtime's on behalf of the type `by`, which is `()` outside a block.
pub fn find(search: impl ToTokens, by: impl ToTokens, span: Span) -> TokenStream {
    quote_spanned!(span=> #search.find_method().on_behalf_of(__rt::PhantomData::<#by>).compare())
}

/// The outcome of `search`, for a constant, which may not call a trait's method. The search is only
/// type-checked, which costs much less than a closure would.
pub fn verdict(search: impl ToTokens) -> TokenStream {
    let unreached = quote!(__rt::unreached(__rt::stop(), #search));
    quote!(__rt::verdict(if true { __rt::Outcome::VALUE } else { #unreached }))
}
