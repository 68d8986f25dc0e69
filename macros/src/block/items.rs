//! Splitting an `impl` or trait into its items.
//!
//! Bodies stay as tokens and each item is read on its own, so half-typed code spoils nothing else.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, FnArg, Signature, Token, Visibility};

use super::helpers::{first_helper, helper_name, without_helpers};
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::tokens::{is_punct, is_word};
use crate::syntax::types::regroup;

#[derive(Clone)]
pub struct Function {
    pub attrs: Attrs,
    pub vis: Visibility,
    pub sig: Signature,
    pub body: Option<Group>,
}

pub enum Item {
    Fn(Box<Function>),
    /// A constant, type or macro call.
    Other(TokenStream),
    /// A fn whose signature does not parse. The error has been noted.
    Broken(TokenStream),
}

/// Splits an item that ends in braces into the item with those emptied, and their contents.
pub fn hollow(item: TokenStream) -> (TokenStream, TokenStream) {
    let mut tokens: Vec<TokenTree> = item.into_iter().collect();
    let mut contents = TokenStream::new();
    if let Some(TokenTree::Group(braces)) = tokens.last_mut() {
        if braces.delimiter() == Delimiter::None {
            let (item, contents) = hollow(braces.stream());
            tokens.pop();
            return (quote!(#(#tokens)* #item), contents);
        }
        let inner_attrs = |input: ParseStream| Ok((Attribute::parse_inner(input)?, input.parse()?));
        let (attrs, rest) =
            inner_attrs.parse2(braces.stream()).unwrap_or((Vec::new(), braces.stream()));
        contents = rest;
        *braces = regroup(braces, quote!(#(#attrs)*));
    }
    (tokens.into_iter().collect(), contents)
}

/// Undoes [`hollow`], with other contents.
pub fn refill(item: TokenStream, contents: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = item.into_iter().collect();
    if let Some(TokenTree::Group(braces)) = tokens.last_mut() {
        let inner_attrs = braces.stream();
        *braces = regroup(braces, quote!(#inner_attrs #contents));
    }
    tokens.into_iter().collect()
}

pub fn parse(contents: TokenStream, errors: &mut Errors) -> Vec<Item> {
    let mut items = Vec::new();
    for tokens in split(contents) {
        if !is_fn(&tokens) {
            if let Some(attr) = first_helper(&tokens) {
                errors.add(attr, "this attribute goes on a fn; remove it");
            }
            items.push(Item::Other(without_helpers(tokens)));
            continue;
        }
        let Some((attrs, vis, sig, body)) = errors.note(parse_fn.parse2(tokens.clone())) else {
            items.push(Item::Broken(without_helpers(tokens)));
            continue;
        };
        for attrs in Attrs::variants(attrs, |attr| helper_name(attr).is_some()) {
            let (vis, sig, body) = (vis.clone(), sig.clone(), body.clone());
            items.push(Item::Fn(Box::new(Function { attrs, vis, sig, body })));
        }
    }
    items
}

/// An item ends at a semicolon, or at braces that nothing in a signature or constant follows.
fn split(contents: TokenStream) -> Vec<TokenStream> {
    let mut items = Vec::new();
    let mut item = Vec::new();
    let mut tokens = contents.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let is_last = match &token {
            TokenTree::Punct(punct) => punct.as_char() == ';',
            TokenTree::Group(group) if item.is_empty() && is_fn(&group.stream()) => {
                items.extend(split(group.stream()));
                continue;
            }
            TokenTree::Group(group) => {
                let goes_on =
                    matches!(tokens.peek(), Some(TokenTree::Punct(p)) if p.as_char() != '#');
                as_block(group).is_some() && !goes_on
            }
            _ => false,
        };
        item.push(token);
        if is_last || tokens.peek().is_none() {
            items.push(item.drain(..).collect());
        }
    }
    items
}

/// The braces that `group` is, or holds as a `$body:block`.
fn as_block(group: &Group) -> Option<Group> {
    let mut inner = group.stream().into_iter();
    match (group.delimiter(), inner.next(), inner.next()) {
        (Delimiter::Brace, ..) => Some(group.clone()),
        (Delimiter::None, Some(TokenTree::Group(only)), None) => as_block(&only),
        _ => None,
    }
}

fn is_fn(item: &TokenStream) -> bool {
    let mut head = item.clone().into_iter().take_while(|token| !is_punct(token, ":="));
    head.any(|token| is_word(&token, ["fn"]))
}

fn parse_fn(
    input: ParseStream,
) -> syn::Result<(Vec<Attribute>, Visibility, Signature, Option<Group>)> {
    let (attrs, vis, sig) = (Attribute::parse_outer(input)?, input.parse()?, input.parse()?);
    if input.parse::<Option<Token![;]>>()?.is_some() {
        return Ok((attrs, vis, sig, None));
    }
    let error = input.error("expected the method's body, or `;` to only declare it");
    match input.parse() {
        Ok(TokenTree::Group(group)) => Ok((attrs, vis, sig, Some(as_block(&group).ok_or(error)?))),
        _ => Err(error),
    }
}

/// The fn as ordinary Rust.
impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { vis, body, .. } = self;
        let (attrs, mut sig) = (self.attrs.plain(), self.sig.clone());
        for input in &mut sig.inputs {
            let (FnArg::Receiver(syn::Receiver { attrs, .. })
            | FnArg::Typed(syn::PatType { attrs, .. })) = input;
            attrs.retain(|attr| helper_name(attr).is_none());
        }
        tokens.extend(quote!(#attrs #vis #sig #body));
    }
}
