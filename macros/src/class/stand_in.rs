//! What is emitted for a type that cannot be a class, so that its `impl` blocks and uses compile.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Fields, parse_quote};

use super::Class;
use crate::method::helpers::without_helpers;

impl Class {
    /// `unknown` is an error, so none of this is ever run.
    pub fn stand_in(&self, mut input: DeriveInput, unknown: &TokenStream) -> TokenStream {
        let (Self { runtime, vis, ident, .. }, base) = (self, self.base());
        if let Data::Struct(data) = &mut input.data
            && let Fields::Named(fields) = &mut data.fields
            && !fields.named.iter().flat_map(|field| &field.ident).any(|name| name == "base")
        {
            fields.named.insert(0, parse_quote!(#vis base: #base));
        }
        let item = without_helpers(input.to_token_stream());

        input.generics.make_where_clause().predicates.push(parse_quote!(Self: 'static));
        let mut with_ancestor = input.generics.clone();
        with_ancestor.params.push(parse_quote!(__A: #runtime::ClassType));
        let (with_ancestor, ..) = with_ancestor.split_for_impl();
        let (generics, arguments, bounds) = input.generics.split_for_impl();
        let this = quote!(#ident #arguments #bounds);
        quote! {
            #item

            #runtime::refused_class!(#unknown, #base, [#generics] [#with_ancestor] #this);

            impl #generics #this {
                pub(crate) const __CRATE: #runtime::ThisCrate = #runtime::ThisCrate;
            }

            impl #generics #runtime::Receiver for #this {
                fn __destination(&self) -> #runtime::Destination<'_> { #unknown }
            }

            impl #generics ::core::ops::Deref for #this {
                type Target = #base;

                fn deref(&self) -> &#base { #unknown }
            }
        }
    }
}
