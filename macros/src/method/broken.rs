//! A fn whose signature does not parse.
//!
//! The compiler parses an item before it expands the attribute, so it has reported the mistake. The
//! same tokens give the same error again, which it shows once, and it trusts whatever uses the fn.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::helpers::without_helpers;
use super::supers::{self, Use};
use crate::syntax::tokens::{Push, is_punct, is_word, trees};

pub struct Broken {
    /// All before the body.
    head: Vec<TokenTree>,
    body: Option<Group>,
}

impl Broken {
    pub fn new(mut head: Vec<TokenTree>, body: Option<Group>) -> Self {
        head.pop_if(|last| is_punct(last, ";"));
        Self { head: without_helpers(head.into_iter().collect()).into_iter().collect(), body }
    }

    /// As a provided method of a trait, which stays usable as `dyn`.
    pub fn provided(&self) -> TokenStream {
        let signature = self.signature();
        let is_async = signature.iter().any(|token| is_word(token, ["async"]));
        let bound =
            (is_async || self.this().is_none()).then(|| quote!(where Self: ::core::marker::Sized));
        quote!(#(#signature)* #bound { loop {} })
    }

    /// The head, less its attributes and visibility.
    fn signature(&self) -> &[TokenTree] {
        let start = self.head.iter().position(|token| is_word(token, ["async", "fn"]));
        &self.head[start.unwrap_or_default()..]
    }

    /// The `self` among the parameters.
    fn this(&self) -> Option<TokenTree> {
        self.signature().iter().find_map(|token| match token {
            TokenTree::Group(params) => {
                trees(params).into_iter().find(|own| is_word(own, ["self"]))
            }
            _ => None,
        })
    }

    /// The body, with the fn's own receiver in place of `super`, whose method has the same types.
    fn without_super(&self, body: &Group) -> Group {
        let this = self.this();
        supers::rewrite(body, &mut |found| match (found, &this) {
            (Use::Call { name, arguments, .. }, Some(this)) => quote!(#this.#name #arguments),
            (Use::Call { name, arguments, .. }, None) => quote!(Self::#name #arguments),
            (Use::Receiver { .. } | Use::Stray { .. }, Some(this)) => quote!(#this),
            (Use::Receiver { .. } | Use::Stray { .. }, None) => quote!(Self::class()),
            (Use::ThroughBase { tokens, .. }, _) => quote!(#(#tokens)*),
        })
    }
}

impl ToTokens for Broken {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.head.iter().cloned());
        match &self.body {
            Some(body) => self.without_super(body).to_tokens(tokens),
            None => tokens.push(quote!({ loop {} })),
        }
    }
}
