//! `method!` and `property!`: naming a method, with its types, without calling it.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Path, TypePath};

use crate::syntax::errors::Errors;
use crate::syntax::selector::{Namespace, name_hash};

struct Named {
    owner: TokenStream,
    name: String,
    /// The category in `<Class as Category>::name`.
    category: Option<Path>,
    span: Span,
}

impl Named {
    fn parse(input: ParseStream, usage: &str) -> syn::Result<Self> {
        let all: TokenStream = input.fork().parse()?;
        let misuse = || Error::new_spanned(&all, usage);
        let TypePath { qself, mut path, .. } = input.parse().map_err(|_| misuse())?;
        let last = path
            .segments
            .pop()
            .filter(|last| input.is_empty() && last.arguments.is_none())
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

    /// An expression for the method `name` of the same owner.
    fn method(&self, name: &str) -> TokenStream {
        let Self { owner, span, .. } = self;
        match &self.category {
            None => {
                let hash = name_hash(Namespace::Inherited, name);
                quote_spanned!(*span=> __rt::Search::<#owner, #hash>::NEW.find_method().prefer_own().compare())
            }
            Some(category) => {
                let hash = name_hash(Namespace::Category, name);
                quote_spanned!(*span=> __rt::in_category::<#owner, #hash, _, dyn #category>())
            }
        }
    }
}

pub fn method(input: ParseStream, _: &mut Errors) -> syn::Result<TokenStream> {
    let usage = "write `method!(Class::name)`, `method!(<dyn Protocol>::name)` or \
                 `method!(<Class as Category>::name)`";
    let named = Named::parse(input, usage)?;
    let (owner, found) = (&named.owner, named.method(&named.name));
    Ok(searching(&quote_spanned!(named.span=> __rt::method_ref::<#owner, _>(#found))))
}

pub fn property(input: ParseStream, _: &mut Errors) -> syn::Result<TokenStream> {
    let named = Named::parse(input, "write `property!(Class::name)`")?;
    let (owner, getter, setter) =
        (&named.owner, named.method(&named.name), named.method(&format!("set_{}", named.name)));
    Ok(searching(
        &quote_spanned!(named.span=> __rt::property_ref::<#owner, _, _, _>(#getter, #setter)),
    ))
}

fn searching(expression: &TokenStream) -> TokenStream {
    quote! {
        use __rt::{Find as _, Otherwise as _};
        #expression
    }
}
