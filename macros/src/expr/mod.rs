//! The macros that are expressions.
//!
//! The runtime wraps each in a `macro_rules!` macro that passes `$crate` first, so they work under
//! any name that the dependency is given.

pub mod imp;
pub mod method_ref;
pub mod sel;
pub mod send;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};

use crate::syntax::errors::Errors;

/// Runs `parse` on what the user wrote. Its output may use the runtime as `__rt`.
pub fn expand(
    input: TokenStream,
    parse: impl FnOnce(ParseStream, &mut Errors) -> syn::Result<TokenStream>,
) -> TokenStream {
    let mut tokens = input.into_iter();
    let objrt: Option<TokenTree> = tokens.next();
    let mut errors = Errors::default();
    let expansion = errors.clean(|errors| {
        let parsed = (|input: ParseStream| parse(input, errors)).parse2(tokens.collect());
        errors.note(parsed)
    });
    match expansion.flatten() {
        Some(expansion) => quote!({ use #objrt::__private as __rt; #expansion }),
        None => quote!({ #errors }),
    }
}
