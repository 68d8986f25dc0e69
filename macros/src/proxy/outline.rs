//! What the loader of plugins needs to know of a proxy, beyond its class. An implementor keeps the
//! vtable of the build that wrapped it, so the target's fns must stay as they were.

use proc_macro2::TokenStream;
use quote::quote;

use super::Proxy;
use super::message::{Access, Message};
use crate::outline::{member, outlined};
use crate::syntax::tokens::generated;

impl Proxy {
    pub(super) fn outline(&self) -> TokenStream {
        let (Self { objrt, attrs, generics, .. }, class) = (self, self.class());
        let (name, arguments, scope) =
            (generated(&self.name), generics.arguments(), attrs.for_mentions());
        let messages = self.messages().map(|Message { access, method, .. }| {
            let receiver = match access {
                Access::Shared => quote!(&'static ()),
                Access::Mutable | Access::Pinned => quote!(&'static mut ()),
                Access::Owned | Access::Boxed => quote!(__rt::Box<()>),
                Access::Counted => quote!(__rt::Arc<()>),
            };
            let (cfg, member) =
                (&method.attrs.cfg, member(&method.plain_name(), receiver, generics));
            quote!(#cfg #member)
        });
        let std = self.std_functions().into_iter().map(|own| member(&own.0, quote!(()), generics));
        let functions = messages.chain(std);
        let target = quote! {
            __rt::Members {
                declared: __rt::Declared::Target(__rt::outline!(#name #arguments)),
                header: "",
                fields: &[],
                methods: [
                    __rt::BlockOutline::methods_of(__rt::Supplied::<#class>::BLOCK),
                    &[#(#functions),*],
                ],
            }
        };
        let object = member("0", quote!(__rt::Id<#class>), generics);
        let handle = quote! {
            __rt::Members {
                declared: __rt::Declared::Handle,
                header: "",
                fields: &[#object],
                methods: [&[], &[]],
            }
        };
        let target_trait = self.target_trait();
        let impls = [
            outlined(quote!(dyn #target_trait), generics, target),
            outlined(quote!(#name #arguments), generics, handle),
        ];
        let impls =
            impls.map(|own| quote!(#scope const _: () = { use #objrt::__private as __rt; #own };));
        quote!(#(#impls)*)
    }
}
