//! A fn whose signature does not parse.
//!
//! The compiler parses an item before it expands the attribute, so it has reported the mistake. The
//! same tokens give the same error again, which it shows once, and it trusts whatever uses the fn.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::helpers::without_helpers;
use super::supers;
use crate::syntax::tokens::{Push, is_punct, is_word};

pub struct Broken {
    /// All before the body.
    head: Vec<TokenTree>,
    body: TokenStream,
}

impl Broken {
    pub fn new(mut head: Vec<TokenTree>, body: Option<Group>) -> Self {
        head.pop_if(|last| is_punct(last, ";"));
        let head = without_helpers(head.into_iter().collect()).into_iter().collect();
        let body = body.filter(|body| !supers::is_used(body));
        Self { head, body: body.map_or(quote!({ loop {} }), Group::into_token_stream) }
    }

    /// As a provided method of a trait, which stays usable as `dyn`.
    pub fn provided(&self) -> TokenStream {
        let is_qualifier = |token: &TokenTree| is_word(token, ["async", "fn"]);
        let start = self.head.iter().position(is_qualifier).unwrap_or_default();
        let signature = &self.head[start..];
        let is_self = |token: TokenTree| is_word(&token, ["self"]);
        let takes_self = |token: &TokenTree| match token {
            TokenTree::Group(params) => params.stream().into_iter().any(is_self),
            _ => false,
        };
        let is_dispatchable = signature.iter().any(takes_self)
            && !signature.iter().any(|own| is_word(own, ["async"]));
        let bound = (!is_dispatchable).then(|| quote!(where Self: ::core::marker::Sized));
        quote!(#(#signature)* #bound { loop {} })
    }
}

impl ToTokens for Broken {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { head, body } = self;
        tokens.push(quote!(#(#head)* #body));
    }
}
