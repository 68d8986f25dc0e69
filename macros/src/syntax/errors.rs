//! Gathering every mistake, so that one compile reports them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{Error, Type, parse_quote};

#[derive(Default)]
pub struct Errors {
    own: Vec<Error>,
    /// Mistakes of syntax, which the compiler has most likely reported itself.
    of_syntax: Vec<Error>,
}

impl Errors {
    pub fn add(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.own.push(Error::new_spanned(tokens, message));
    }

    /// Notes an error that is shown only if the crate has no other.
    pub fn add_unless_reported(&mut self, error: Error) {
        self.of_syntax.push(error);
    }

    pub fn repeated(&mut self, tokens: impl ToTokens, name: impl Display) {
        self.add(tokens, format!("`{name}` is given twice; remove one"));
    }

    /// The value, or `None` with the error noted.
    pub fn note<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.own.push(error)).ok()
    }

    /// The latest error again, to stand for an expression that it has left unknown. The
    /// compiler shows an error once however often it is repeated, and trusts whatever uses it.
    pub fn placeholder(&self) -> TokenStream {
        self.own.last().map(Error::to_compile_error).unwrap_or_default()
    }

    /// Runs `check`, and gives its value only if it found no mistake.
    pub fn clean<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = self.own.len();
        Some(check(self)).filter(|_| self.own.len() == before)
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.own.iter().map(Error::to_compile_error));
        tokens.extend(self.of_syntax.iter().map(as_lint));
    }
}

/// An item that fails to compile only where all else has compiled, since lints come last.
fn as_lint(error: &Error) -> TokenStream {
    let message = format!("the attribute cannot read this fn's signature: {error}");
    let call = quote_spanned!(error.span()=> unreadable_signature());
    quote! {
        #[deny(unused_must_use)]
        const _: () = {
            #[must_use = #message]
            const fn unreadable_signature() {}
            #call;
        };
    }
}

/// The name in `known` that `name` is a slip of the finger for: the same but for case, underscores
/// and a letter or two.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let name = plain(name);
    known.into_iter().find(|own| strsim::osa_distance(&name, &plain(own)) <= 1 + own.len() / 16)
}

/// A type that the compiler likewise trusts. A placeholder alone would count as `()`.
pub fn placeholder_type(placeholder: &TokenStream) -> Type {
    parse_quote!(<[(); { #placeholder }] as ::core::iter::IntoIterator>::Item)
}
