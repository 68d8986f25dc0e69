//! `method!`, `property!` and `class_call!`: finding a method, with its types, by its Rust name.

use proc_macro2::{Delimiter, Group, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Path, TypePath};

use crate::syntax::compiler::{checked, find};
use crate::syntax::errors::Errors;
use crate::syntax::selector::Namespace;
use crate::syntax::tokens::as_tuple;

struct Named {
    owner: TokenStream,
    name: String,
    /// The category in `<Class as Category>::name`.
    category: Option<Path>,
    span: Span,
}

impl Named {
    /// `rest` reads what follows the path, and says whether that was right.
    fn parse(input: ParseStream, usage: &str, rest: impl FnOnce() -> bool) -> syn::Result<Self> {
        let all: TokenStream = input.fork().parse()?;
        let misuse = || Error::new_spanned(&all, usage);
        let TypePath { qself, mut path, .. } = input.parse().map_err(|_| misuse())?;
        let last = path
            .segments
            .pop()
            .filter(|last| last.arguments.is_none() && rest() && input.is_empty())
            .ok_or_else(misuse)?;
        path.segments.pop_punct();
        let (owner, category) = match (qself.map(|own| own.ty), path.segments.is_empty()) {
            (None, true) => return Err(misuse()),
            (None, false) => (quote!(#path), None),
            (Some(ty), is_bare) => (quote!(#ty), (!is_bare).then_some(path)),
        };
        let span = last.ident.span();
        Ok(Self { owner, name: last.ident.unraw().to_string(), category, span })
    }

    /// An expression for the `MethodRef` of the owner's method `name`.
    fn method(&self, name: &str) -> TokenStream {
        let (owner, found) = (self.checked_owner(), self.search(name));
        quote_spanned! {self.span=>
            __rt::Named::types(#found).with_plain_result().with_plain_args().method_ref::<#owner>()
        }
    }

    /// The check is a constant, which could not name the parameters of generic code.
    fn checked_owner(&self) -> TokenStream {
        let text = self.owner.to_string();
        let may_be_generic = text == "Self" || text.contains('<');
        let owner =
            if may_be_generic { self.owner.clone() } else { checked(&self.owner, "HasMethods") };
        quote_spanned!(self.span=> <#owner as __rt::MethodOwner>::Type)
    }

    fn search(&self, name: &str) -> TokenStream {
        let (owner, span) = (self.checked_owner(), self.span);
        match &self.category {
            None => {
                let hash = Namespace::Inherited.hash(name);
                find(quote_spanned!(span=> __rt::Search::<#owner, #hash>::NEW), quote!(()), span)
            }
            Some(category) => {
                let hash = Namespace::Category.hash(name);
                quote_spanned!(span=> __rt::in_category::<#owner, #hash, _, dyn #category>())
            }
        }
    }
}

pub fn method(input: ParseStream, _: &mut Errors) -> syn::Result<TokenStream> {
    let usage = "write `method!(Class::name)`, `method!(<dyn Protocol>::name)` or \
                 `method!(<Class as Category>::name)`";
    let named = Named::parse(input, usage, || true)?;
    Ok(searching(&named.method(&named.name)))
}

pub fn property(input: ParseStream, _: &mut Errors) -> syn::Result<TokenStream> {
    let named = Named::parse(input, "write `property!(Class::name)`", || true)?;
    let (getter, setter) =
        (named.method(&named.name), named.method(&format!("set_{}", named.name)));
    Ok(searching(&quote_spanned!(named.span=> __rt::property_ref(#getter, #setter))))
}

pub fn class_call(input: ParseStream, _: &mut Errors) -> syn::Result<TokenStream> {
    let mut arguments = None;
    let named = Named::parse(input, "write `class_call!(Class::name(arguments))`", || {
        arguments = input.parse::<Group>().ok();
        arguments.as_ref().is_some_and(|own| own.delimiter() == Delimiter::Parenthesis)
    })?;
    let (owner, found) = (&named.owner, named.search(&named.name));
    // With the name's span, a method that is missing is one error.
    let mut values = arguments.as_ref().map(as_tuple);
    values.iter_mut().for_each(|values| values.set_span(named.span));
    let call =
        quote_spanned!(named.span=> __rt::Named::call_class::<#owner>(#found, &__SITE, #values));
    Ok(searching(&quote! {
        static __SITE: __rt::OnceLock<__rt::Site> = __rt::OnceLock::new();
        #call
    }))
}

fn searching(expression: &TokenStream) -> TokenStream {
    quote! {
        use __rt::{AsWritten as _, Find as _, Otherwise as _};
        #expression
    }
}
