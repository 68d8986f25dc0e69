//! `PartialEq`, `Eq` and `Hash`, which are std's but for the root's part of the object.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Field;
use syn::spanned::Spanned;

use super::Derive;
use crate::syntax::tokens::{generated_at, local, respan};

impl Derive<'_> {
    pub(super) fn comparing(&self, name: &str) -> TokenStream {
        let (ident, of_base) = (format_ident!("{name}"), format_ident!("Base{name}"));
        let module = if name == "Hash" { quote!(hash) } else { quote!(cmp) };
        let (path, base) = (quote!(::core::#module::#ident), &self.base.ty);
        let parameters = self.fields.iter().flat_map(|field| self.parameters_in(field));
        let mut bounds: Vec<_> = parameters.map(|ty| quote!(#ty: #path)).collect();
        bounds.push(quote!(#base: __rt::#of_base));
        let header = self.header(None, path.clone(), &bounds);

        let (this, other) = (syn::token::SelfValue::default(), local("other"));
        // A call for each field, at the span of its type, which is where an error belongs.
        let calls = |of_base, of_field, second: &dyn Fn(&Option<Ident>) -> TokenStream| {
            let call = |field: &Field, function: &TokenStream| {
                let (span, member) = (field.ty.span(), &field.ident);
                let function = respan(function, span);
                let (first, second) =
                    (respan(quote!(&#this.#member), span), respan(second(member), span));
                quote_spanned!(generated_at(span)=> #function(#first, #second))
            };
            let own = self.fields.iter().map(|field| call(field, &of_field));
            Vec::from_iter([call(self.base, &of_base)].into_iter().chain(own))
        };
        let items = match name {
            "PartialEq" => {
                let (of_base, eq) = (quote!(__rt::BasePartialEq::base_eq), quote!(#path::eq));
                let tests = calls(of_base, eq, &|member| quote!(&#other.#member));
                quote!(#header { #[inline] fn eq(&#this, #other: &Self) -> __rt::Bool { #(#tests)&&* } })
            }
            "Hash" => {
                let (of_base, hash) = (quote!(__rt::BaseHash::base_hash), quote!(#path::hash));
                let steps = calls(of_base, hash, &|_| quote!(#other));
                quote!(#header {
                    fn hash<__H: ::core::hash::Hasher>(&#this, #other: &mut __H) { #(#steps;)* }
                })
            }
            _ => {
                let checks =
                    calls(quote!(__rt::assert_base_eq), quote!(__rt::assert_eq), &|_| quote!());
                let checked = self.header(None, quote!(__rt::FieldsAreEq), &bounds);
                quote!(#header {} #checked { fn check(&#this) { #(#checks;)* } })
            }
        };
        // The user may have imported the derive, which must not become an unused import.
        let original = &self.original;
        let supertrait = (name == "Eq").then(|| quote!(::core::cmp::PartialEq,));
        quote!(#items #[derive(#supertrait #original)] struct __Unused;)
    }
}
