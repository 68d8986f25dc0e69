//! The fns that hold a user's body, or lead to it, under names that no caller sees.
//!
//! Another attribute macro must see a fn as its author wrote it. The compiler expands attributes
//! from the top down, so such a fn is emitted as written, with [`rename`] as its last attribute.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::PatType;

use super::Method;
use crate::syntax::attrs::Attrs;
use crate::syntax::tokens::{is_word, regroup, trees};
use crate::syntax::types;

/// A body this short is offered for inlining into other crates, as a `#[inline]` fn would be.
const INLINE_TOKENS: usize = 64;

/// The most parameters that Clippy lets a fn have, by default.
const MAX_PARAMS: usize = 7;

/// A fn, in parts, so that a trait can declare it too.
pub struct HiddenFn {
    pub attrs: TokenStream,
    pub asyncness: Option<syn::Token![async]>,
    pub name: Ident,
    /// The name that the macros among `attrs` see, if there are any.
    pub written_name: Option<Ident>,
    pub generics: syn::Generics,
    /// `&self,`, if the fn has that.
    pub this: Option<TokenStream>,
    /// The parameter for a class method's class, which those macros do not see.
    pub class: Option<TokenStream>,
    /// Patterns and types, after those two.
    pub params: Vec<(TokenStream, TokenStream)>,
    pub output: Option<TokenStream>,
    pub body: TokenStream,
}

impl HiddenFn {
    pub fn definition(&self) -> TokenStream {
        let Self { attrs, asyncness, name, generics, this, class, output, body, .. } = self;
        let head = match &self.written_name {
            Some(written) => quote!(#[__rt::rename(#written #name #class)] #asyncness fn #written),
            None => quote!(#asyncness fn #name),
        };
        let class = class.as_ref().filter(|_| self.written_name.is_none());
        let (patterns, types) = (self.params.iter().map(|own| &own.0), self.types());
        let excuse = self.excuse();
        quote!(#excuse #attrs #head #generics(#this #class #(#patterns: #types),*) #output #body)
    }

    pub fn declaration(&self, attrs: &TokenStream) -> TokenStream {
        let Self { asyncness, name, generics, this, class, output, .. } = self;
        let (excuse, types) = (self.excuse(), self.types());
        quote!(#excuse #attrs #asyncness fn #name #generics(#this #class #(_: __rt::Same<#types>),*) #output;)
    }

    /// The one lint that an expansion allows: a hidden fn has more parameters than the user wrote.
    fn excuse(&self) -> Option<TokenStream> {
        let count = self.params.len() + usize::from(self.this.is_some() || self.class.is_some());
        (count > MAX_PARAMS).then(|| quote!(#[cfg_attr(clippy, allow(clippy::too_many_arguments))]))
    }

    fn types(&self) -> impl Iterator<Item = &TokenStream> {
        self.params.iter().map(|(_, ty)| ty)
    }
}

impl Method {
    /// The user's fn, with its own attributes, parameters and result, under `name`.
    pub fn written_fn(&self, name: Ident, body: &Group) -> HiddenFn {
        let Attrs { cfg, lints, body: attrs, sets_inlining, has_macro, .. } = &self.attrs;
        let is_short = fits(body.stream(), &mut { INLINE_TOKENS });
        let inline = (is_short && !sets_inlining).then(|| quote!(#[inline]));
        let written = |PatType { attrs, pat, ty, .. }: &PatType| {
            (quote!(#(#attrs)* #pat), ty.to_token_stream())
        };
        HiddenFn {
            attrs: quote!(#cfg #lints #inline #attrs),
            asyncness: self.asyncness,
            name,
            written_name: has_macro.then(|| self.name.clone()),
            generics: self.future.body_generics.as_ref().unwrap_or(&self.generics).clone(),
            this: self.self_param(),
            class: None,
            params: self.params.iter().map(|(_, param)| written(param)).collect(),
            output: types::arrow(
                self.boxing.as_ref().map_or(&self.output, |boxing| &boxing.of_body),
            ),
            body: body.to_token_stream(),
        }
    }
}

/// `#[rename(written hidden parameter..)]` gives the fn `written` the name `hidden`, and those first
/// parameters. A macro may have copied the attribute to a fn of its own, which stays as it is.
pub fn rename(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut options = options.into_iter();
    let (Some(written), Some(hidden)) = (options.next(), options.next()) else { return item };
    let mut tokens: Vec<TokenTree> = item.into_iter().collect();
    while let [TokenTree::Group(only)] = &tokens[..]
        && only.delimiter() == Delimiter::None
    {
        tokens = trees(only);
    }
    let mut signature = tokens.iter_mut().skip_while(|token| !is_word(token, ["fn"])).skip(1);
    if let Some(name) = signature.next().filter(|name| name.to_string() == written.to_string()) {
        *name = hidden;
        let params = signature.find_map(|token| match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => Some(group),
            _ => None,
        });
        if let Some(params) = params {
            *params = regroup(params, options.chain(params.stream()).collect());
        }
    }
    tokens.into_iter().collect()
}

/// Whether there are at most `budget` tokens, which this counts down.
fn fits(tokens: TokenStream, budget: &mut usize) -> bool {
    tokens.into_iter().all(|token| {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        match token {
            TokenTree::Group(group) => fits(group.stream(), budget),
            _ => true,
        }
    })
}
