//! The fns that serde's attributes name on a `Prop<T>`, which take and give a `T`.
//!
//! In the copy of the struct, each such attribute names an adapter, which calls the user's fn.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::Parser;
use syn::{Data, DeriveInput, Expr, ExprLit, ExprPath, Field, Generics, Lit, Meta, Type};

use super::serde_options;
use crate::syntax::tokens::generated_at;
use crate::syntax::types::generic_argument;

/// Whether an attribute on some `Prop` seems to name a fn. No `cfg_attr` has been expanded yet.
pub(super) fn may_need_adapters(item: &DeriveInput) -> bool {
    let Data::Struct(data) = &item.data else { return false };
    let props = data.fields.iter().filter(|own| generic_argument(&own.ty, "Prop").is_some());
    let attrs = props.flat_map(|own| &own.attrs).filter(|own| !own.path().is_ident("doc"));
    attrs.map(|attr| attr.to_token_stream().to_string()).any(|text| {
        ["with", "default", "skip_serializing_if"].iter().any(|option| text.contains(option))
    })
}

/// The adapters for one derive, as fns of the copy.
pub(super) struct Adapters<'a> {
    generics: &'a Generics,
    /// What serde's code can assume of the parameters.
    bounds: &'a [TokenStream],
    is_writing: bool,
    functions: Vec<TokenStream>,
}

impl<'a> Adapters<'a> {
    pub fn new(generics: &'a Generics, bounds: &'a [TokenStream], is_writing: bool) -> Self {
        let bounds = if generics.params.is_empty() { &[] } else { bounds };
        Self { generics, bounds, is_writing, functions: Vec::new() }
    }

    /// The field, with adapters in its attributes if it is a `Prop`.
    pub fn field(&mut self, written: TokenStream) -> TokenStream {
        let Ok(Field { attrs, ident, ty, .. }) = Field::parse_named.parse2(written.clone()) else {
            return written;
        };
        let options = serde_options(&attrs);
        if options.is_empty() || generic_argument(&ty, "Prop").is_none() {
            return written;
        }
        let options =
            options.iter().map(|own| self.option(own, &ty).unwrap_or_else(|| quote!(#own)));
        quote!(#[serde(#(#options),*)] #ident: #ty)
    }

    /// The option with an adapter in place of its fn, if it names one that this derive calls.
    fn option(&mut self, option: &Meta, ty: &Type) -> Option<TokenStream> {
        let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) =
            &option.require_name_value().ok()?.value
        else {
            return None;
        };
        let (key, span) = (option.path().get_ident()?.to_string(), generated_at(text.span()));
        let path: ExprPath = text.parse().ok()?;
        let (key, function) = match (key.as_str(), self.is_writing) {
            ("with", true) => ("serialize_with", quote_spanned!(span=> #path::serialize)),
            ("with", false) => ("deserialize_with", quote_spanned!(span=> #path::deserialize)),
            (key, _) => (key, quote!(#path)),
        };
        let (signature, body) = match (key, self.is_writing) {
            ("skip_serializing_if", true) => (
                quote!((__prop: &#ty) -> bool),
                quote_spanned!(span=> __prop.with(|__value| #function(__value))),
            ),
            ("serialize_with", true) => (
                quote!(<__S: __rt::serde::Serializer>(__prop: &#ty, __out: __S) -> ::core::result::Result<__S::Ok, __S::Error>),
                quote_spanned!(span=> __prop.with(|__value| #function(__value, __out))),
            ),
            ("deserialize_with", false) => (
                quote!(<'de, __D: __rt::serde::Deserializer<'de>>(__input: __D) -> ::core::result::Result<#ty, __D::Error>),
                quote_spanned!(span=> #function(__input).map(__rt::Prop::new)),
            ),
            ("default", false) => {
                (quote!(<'de>() -> #ty), quote_spanned!(span=> __rt::Prop::new(#function())))
            }
            _ => return None,
        };
        let (name, bounds) = (format_ident!("__adapter{}", self.functions.len()), self.bounds);
        self.functions.push(quote!(fn #name #signature where #(#bounds),* { #body }));
        let arguments = self.generics.split_for_impl().1;
        let turbofish = arguments.as_turbofish();
        let (key, adapter) =
            (format_ident!("{key}"), quote!(__Fields #turbofish::#name).to_string());
        Some(quote!(#key = #adapter))
    }
}

impl ToTokens for Adapters<'_> {
    fn to_tokens(&self, out: &mut TokenStream) {
        let (params, arguments, bounds) = self.generics.split_for_impl();
        let functions = &self.functions;
        if !functions.is_empty() {
            out.extend(quote!(impl #params __Fields #arguments #bounds { #(#functions)* }));
        }
    }
}
