//! Gathering every mistake, so that one compile reports them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Error, Type, parse_quote};

#[derive(Default)]
pub struct Errors(Vec<Error>);

impl Errors {
    pub fn add(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(Error::new_spanned(tokens, message));
    }

    pub fn repeated(&mut self, tokens: impl ToTokens, name: impl Display) {
        self.add(tokens, format!("`{name}` is given twice; remove one"));
    }

    /// The value, or `None` with the error noted.
    pub fn note<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    /// The latest error again, to stand for an expression that it has left unknown. The
    /// compiler shows an error once however often it is repeated, and trusts whatever uses it.
    pub fn placeholder(&self) -> TokenStream {
        self.0.last().map(Error::to_compile_error).unwrap_or_default()
    }

    /// Runs `check`, and gives its value only if it found no mistake.
    pub fn clean<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let before = self.0.len();
        Some(check(self)).filter(|_| self.0.len() == before)
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(Error::to_compile_error));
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
