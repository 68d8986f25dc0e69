//! Tying a block to its class: directly if it is the class's own, and otherwise by the linker.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use super::expand::Parts;
use super::special::Role;
use super::{Block, Kind};
use crate::method::table::learn_types;
use crate::syntax::tokens::{Push, generated};

impl Block {
    /// Returns the items, if any, that must be in the user's scope.
    pub(super) fn register(&self, parts: &mut Parts) -> Option<TokenStream> {
        let (class, descriptor, count) = (&self.class, self.descriptor(), self.method_count());
        match self.kind {
            // If another block is plain too, the error should be at this one's header.
            Kind::Plain => parts.items.push(quote_spanned! {self.span()=>
                impl __rt::OnePlainImplThenMarkTheRestAsExtension for #class {
                    const BLOCK: &'static __rt::Block = &#descriptor;
                    const METHOD_COUNT: __rt::GuardBit = #count;
                }
            }),
            Kind::Properties => parts.hidden.push(quote! {
                const __PROPERTIES: &'static __rt::Block = &#descriptor;
            }),
            Kind::Extension | Kind::Category { .. } => return self.link(&descriptor, parts),
        }
        None
    }

    fn link(&self, descriptor: &TokenStream, parts: &mut Parts) -> Option<TokenStream> {
        let (Self { runtime, class, .. }, identity) = (self, self.identity());
        let anonymous = (syn::Visibility::Inherited, format_ident!("__EXTENSION"));
        let (vis, name) = self.handle.as_ref().unwrap_or(&anonymous);
        // A category's static has the name of a trait, and a handle's type that of a static.
        let (name, scope) = (generated(name), self.attrs.for_mentions());
        let handle = quote! {
            /// Registers the block by hand, where the linker may have dropped it.
            #scope
            #vis static #name: #runtime::Extension =
                #runtime::Extension::new(<#class as #runtime::Extends<#identity>>::BLOCK);
        };
        parts.items.push(quote! {
            impl __rt::Extends<#identity> for #class {
                const BLOCK: __rt::Block = #descriptor;
            }
            __rt::link!(LinkedExtension(&#name));
        });
        parts.items.extend(self.protocol.as_ref().map(|_| self.defaults()));
        if self.handle.is_none() {
            parts.items.push(handle);
            return None;
        }
        let marker =
            self.interface_trait().is_none().then(|| quote!(#[doc(hidden)] pub enum #name {}));
        Some(quote!(#handle #marker))
    }

    /// The impl through which a subclass's override finds a default of the block's protocol.
    fn defaults(&self) -> TokenStream {
        let class = &self.class;
        quote! {
            impl<const __NAME: __rt::U64, __S> __rt::HasDefault<__Block, __NAME, __S> for #class
            where
                __Protocol: __rt::Provides<__NAME> + __rt::Declares<__NAME, __S, ()>,
            {
                const METHOD: __rt::MethodDescriptor =
                    <__Protocol as __rt::Declares<__NAME, __S, ()>>::METHOD;
            }
        }
    }

    fn descriptor(&self) -> TokenStream {
        let class = &self.class;
        let kind = match &self.kind {
            Kind::Plain | Kind::Properties => quote!(Plain),
            Kind::Extension => quote!(Extension),
            Kind::Category { name, priority } => {
                let name = name.unraw().to_string();
                quote!(Category { priority: #priority, name: #name })
            }
        };
        let protocol =
            self.protocol.as_ref().map(|_| quote!(__rt::Adoption::new::<__Protocol, __Class>()));
        let loads = self.specials.iter().filter(|own| own.role == Role::Load).map(|load| {
            let (scope, name) = (load.function.attrs.for_mentions(), &load.function.sig.ident);
            match self.interface_trait() {
                Some(_) => quote!(#scope <#class as __Hidden>::__load),
                None => quote!(#scope <#class>::#name),
            }
        });
        let specials = self.specials.iter().map(|special| &special.method);
        let (via, learn) = (self.via(), learn_types(self.methods.iter().chain(specials)));
        quote! {
            __rt::Block {
                class: <__Class as __rt::ClassType>::descriptor,
                kind: __rt::BlockKind::#kind,
                module: ::core::module_path!(),
                line: ::core::line!(),
                methods: <#class as __rt::Table<#via>>::methods,
                protocols: &[#protocol],
                loads: &[#(#loads),*],
                learn: #learn,
            }
        }
    }
}
