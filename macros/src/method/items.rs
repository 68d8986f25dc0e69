//! Splitting an `impl` or trait into its items.
//!
//! Bodies stay as tokens and each item is read on its own, so half-typed code spoils nothing else.

use std::{iter, mem};

use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, FnArg, Signature, Token, Visibility};

use super::broken::Broken;
use super::helpers::{first_helper, helper_name, without_helpers};
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::tokens::{Push, is_punct, is_word, regroup, split_inner_attrs, trees};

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
    Broken(Broken),
}

/// Splits an item that ends in braces into the item with those emptied, and their contents.
pub fn hollow(item: TokenStream) -> (TokenStream, Vec<TokenTree>) {
    let mut tokens: Vec<TokenTree> = item.into_iter().collect();
    let mut contents = Vec::new();
    if let Some(TokenTree::Group(braces)) = tokens.last_mut() {
        if braces.delimiter() == Delimiter::None {
            let (item, contents) = hollow(braces.stream());
            tokens.pop();
            return (quote!(#(#tokens)* #item), contents);
        }
        let inner_attrs;
        (inner_attrs, contents) = split_inner_attrs(braces);
        *braces = regroup(braces, inner_attrs);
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

pub fn parse(contents: Vec<TokenTree>, errors: &mut Errors) -> Vec<Item> {
    let mut items = Vec::new();
    for tokens in split(contents) {
        if !is_fn(&tokens) {
            let tokens = tokens.into_iter().collect();
            if let Some(attr) = first_helper(&tokens) {
                errors.add(attr, "this attribute goes on a fn; remove it");
            }
            items.push(Item::Other(without_helpers(tokens)));
            continue;
        }
        // The parser would copy the whole body, so it gets a semicolon in its place.
        let mut head = tokens;
        let body = head.last_mut().and_then(take_body);
        match parse_fn(&head, body.clone()) {
            Ok(variants) => items.extend(variants.into_iter().map(Box::new).map(Item::Fn)),
            Err(error) => {
                errors.add_unless_reported(error);
                items.push(Item::Broken(Broken::new(head, body)));
            }
        }
    }
    items
}

/// An item ends at a semicolon, or at braces that nothing in a signature or constant follows.
fn split(contents: Vec<TokenTree>) -> Vec<Vec<TokenTree>> {
    let mut items = Vec::new();
    let mut item = Vec::new();
    let mut tokens = contents.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let is_last = match &token {
            TokenTree::Punct(punct) => punct.as_char() == ';',
            TokenTree::Group(group) if item.is_empty() && is_fn(&trees(group)) => {
                items.extend(split(trees(group)));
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
            items.push(mem::take(&mut item));
        }
    }
    items
}

/// The braces that `group` is, or holds as a `$body:block`.
fn as_block(group: &Group) -> Option<Group> {
    match group.delimiter() {
        Delimiter::Brace => Some(group.clone()),
        Delimiter::None => match &trees(group)[..] {
            [TokenTree::Group(only)] => as_block(only),
            _ => None,
        },
        _ => None,
    }
}

fn is_fn(item: &[TokenTree]) -> bool {
    item.iter().take_while(|token| !is_punct(token, ":=")).any(|token| is_word(token, ["fn"]))
}

/// Gives one fn for each combination of conditional attributes.
fn parse_fn(head: &[TokenTree], body: Option<Group>) -> syn::Result<Vec<Function>> {
    let parse = |input: ParseStream| {
        let parts = (Attribute::parse_outer(input)?, input.parse()?, input.parse()?);
        match input.parse::<Option<Token![;]>>()? {
            Some(_) => Ok(parts),
            None => Err(input.error("expected the method's body, or `;` to only declare it")),
        }
    };
    let (mut attrs, vis, sig) = parse.parse2(head.iter().cloned().collect())?;
    let body = body.map(|body| hoist_inner_attrs(body, &mut attrs));
    let variants = Attrs::variants(attrs, |attr| helper_name(attr).is_some());
    let rest = iter::repeat_n((vis, sig, body), variants.len());
    let function = |(attrs, (vis, sig, body))| Function { attrs, vis, sig, body };
    Ok(iter::zip(variants, rest).map(function).collect())
}

fn take_body(last: &mut TokenTree) -> Option<Group> {
    let TokenTree::Group(group) = last else { return None };
    let body = as_block(group)?;
    *last = Punct::new(';', Spacing::Alone).into();
    last.set_span(body.span_open());
    Some(body)
}

/// A body's `#![..]` attributes are the whole fn's.
fn hoist_inner_attrs(body: Group, attrs: &mut Vec<Attribute>) -> Group {
    let (inner, statements) = split_inner_attrs(&body);
    match Attribute::parse_inner.parse2(inner) {
        Ok(inner) if !inner.is_empty() => {
            attrs.extend(inner);
            regroup(&body, statements.into_iter().collect())
        }
        _ => body,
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
        tokens.push(quote!(#attrs #vis #sig #body));
    }
}
