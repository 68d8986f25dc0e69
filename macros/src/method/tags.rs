//! `#[tag(..)]`, on a method or on the block or trait that holds it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Token};

use super::Method;
use super::helpers::without_helpers;
use crate::syntax::errors::Errors;

pub fn is_tag(attr: &Attribute) -> bool {
    attr.path().is_ident("tag")
}

/// The names in one `#[tag(..)]`.
pub fn read(attr: &Attribute, errors: &mut Errors) -> Vec<String> {
    let names = |input: ParseStream| {
        Punctuated::<Ident, Token![,]>::parse_terminated_with(input, Ident::parse_any)
    };
    let names = attr.parse_args_with(names).unwrap_or_default();
    if names.is_empty() {
        errors.add(attr, "write one or more names, without quotes: `#[tag(audited, slow)]`");
    }
    names.iter().map(|name| name.unraw().to_string()).collect()
}

/// Takes the tags off a block or a trait.
pub fn take(attrs: &mut Vec<Attribute>, errors: &mut Errors) -> Vec<String> {
    attrs.extract_if(.., |attr| is_tag(attr)).flat_map(|attr| read(&attr, errors)).collect()
}

/// A `#[tag]` that the compiler has reached first. It moves below the attribute that reads it.
pub fn stray(names: TokenStream, item: TokenStream) -> TokenStream {
    let split =
        |input: ParseStream| Ok((Attribute::parse_outer(input)?, input.parse::<TokenStream>()?));
    let is_reader = |attr: &Attribute| {
        attr.path().segments.last().is_some_and(|last| last.ident.to_string().starts_with("objc_"))
    };
    match split.parse2(item.clone()) {
        Ok((attrs, rest)) if attrs.iter().any(is_reader) => quote!(#(#attrs)* #[tag(#names)] #rest),
        _ => {
            let message = "`#[tag]` goes on an `impl` block or a trait that has `#[objc_class]`, \
                           `#[objc_category]`, `#[objc_protocol]` or `#[objc_proxy]`, or on one of \
                           its methods";
            let error = syn::Error::new(proc_macro2::Span::call_site(), message);
            let (item, error) = (without_helpers(item), error.into_compile_error());
            quote!(#item #error)
        }
    }
}

impl Method {
    /// The call that gives the method's descriptor its tags, if it has any.
    pub fn tagged(&self) -> Option<TokenStream> {
        let tags = &self.tags;
        (!tags.is_empty()).then(|| quote!(.tagged(&[#(#tags),*])))
    }
}
