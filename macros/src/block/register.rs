//! Tying a block to its class: directly if it is the class's own, and otherwise by the linker.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use super::expand::Parts;
use super::special::{Role, Special};
use super::{Block, Kind};
use crate::method::table::learn_types;
use crate::outline::if_plugins;
use crate::syntax::tokens::{Push, generated};

impl Block {
    /// Returns the items, if any, that must be in the user's scope.
    pub(super) fn register(&self, parts: &mut Parts) -> Option<TokenStream> {
        let (mut descriptor, count) = (self.descriptor(), self.method_count());
        if self.is_generic() {
            let checks = parts.checks.statements();
            descriptor = quote!({ #checks #descriptor });
        }
        parts.items.extend(self.check_instantiation());
        parts.items.extend(self.check_crate());
        match self.kind {
            // If another block is plain too, the error should be at this one's header.
            Kind::Plain => {
                let head = self.implement(quote!(__rt::OnePlainImplThenMarkTheRestAsExtension));
                parts.items.push(quote_spanned! {self.span()=>
                    #head {
                        const BLOCK: &'static __rt::Block = &#descriptor;
                        const METHOD_COUNT: __rt::GuardBit = #count;
                    }
                });
                parts.items.extend(self.is_generic().then(|| self.list(None)));
            }
            Kind::Properties => parts.hidden.push(quote! {
                const __PROPERTIES: &'static __rt::Block = &#descriptor;
            }),
            Kind::Extension | Kind::Category { .. } => return self.link(&descriptor, parts),
        }
        None
    }

    /// A generic class's descriptor cannot see what only one instantiation supplies. The class may
    /// be named by an alias, so only the compiler can tell whether it is generic.
    fn check_instantiation(&self) -> Option<TokenStream> {
        let special = self.specials.iter().find(|own| own.role != Role::Load);
        let (span, cfg, message) = match (&self.kind, special) {
            _ if self.is_generic() => return None,
            (Kind::Plain, _) => (
                self.span(),
                None,
                "a block for one instantiation of a generic class is an extension; write \
                 `#[objc_class(extension)]`"
                    .to_owned(),
            ),
            (_, Some(Special { role, method, .. })) => (
                method.span(),
                Some(&method.attrs.cfg),
                format!(
                    "all instantiations of a generic class have the same `#[{}]`; move it to a \
                     generic block, or to a subclass",
                    role.attribute()
                ),
            ),
            (_, None) => return None,
        };
        Some(quote_spanned! {span=>
            #cfg const _: () = __rt::require(!<__Class as __rt::ClassType>::__IS_GENERIC, #message);
        })
    }

    /// The compiler refuses an inherent `impl` of another crate's class, but cannot name the remedy.
    fn check_crate(&self) -> Option<TokenStream> {
        let is_inherent =
            self.interface_trait().is_none() && !matches!(self.kind, Kind::Properties);
        (is_inherent && !self.is_generic()).then(|| {
            let there = quote!(<__Class as __rt::ClassType>::__MODULE);
            quote_spanned! {self.span()=>
                const _: () = __rt::require_own_class(#there, ::core::module_path!());
            }
        })
    }

    fn link(&self, descriptor: &TokenStream, parts: &mut Parts) -> Option<TokenStream> {
        let (Self { runtime, class, .. }, identity) = (self, self.identity());
        let head = self.implement(quote!(__rt::Extends<#identity>));
        parts.items.push(quote!(#head { const BLOCK: __rt::Block = #descriptor; }));
        parts.items.extend(self.protocol.as_ref().map(|_| self.defaults()));
        if self.is_generic() {
            parts.items.push(self.list(Some(&quote!(<Self as __rt::Extends<#identity>>::BLOCK))));
            return None;
        }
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
        parts.items.push(quote!(__rt::link!(LinkedExtension(&#name));));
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
        let (class, protocol, predicates) =
            (&self.class, self.this_protocol(), self.generics.predicates());
        let generics = self.generics.and(quote!(const __NAME: __rt::U64, __S));
        quote! {
            impl #generics __rt::HasDefault<__Block, __NAME, __S> for #class
            where
                #predicates
                #protocol: __rt::Provides<__NAME> + __rt::Declares<__NAME, __S, ()>,
            {
                const METHOD: __rt::MethodDescriptor =
                    <#protocol as __rt::Declares<__NAME, __S, ()>>::METHOD;
            }
        }
    }

    fn descriptor(&self) -> TokenStream {
        let (class, this, adopted) = (&self.class, self.this_class(), self.this_protocol());
        let kind = match &self.kind {
            Kind::Plain | Kind::Properties => quote!(Plain),
            Kind::Extension => quote!(Extension),
            Kind::Category { name, priority } => {
                let name = name.unraw().to_string();
                quote!(Category { priority: #priority, name: #name })
            }
        };
        let protocol =
            self.protocol.as_ref().map(|_| quote!(__rt::Adoption::new::<#adopted, #this>()));
        let loads = self.specials.iter().filter(|own| own.role == Role::Load).map(|load| {
            let (scope, name) = (load.function.attrs.for_mentions(), &load.function.sig.ident);
            match self.interface_trait() {
                Some(_) => quote!(#scope <#class as __Hidden>::__load),
                None => quote!(#scope <#class>::#name),
            }
        });
        let specials = self.specials.iter().map(|special| &special.method);
        let (via, learn) = (self.via(), learn_types(self.methods.iter().chain(specials)));
        let outline = if_plugins(|| quote!(outline: <#class as __rt::Table<#via>>::OUTLINE,));
        quote! {
            __rt::Block {
                class: <#this as __rt::ClassType>::descriptor,
                kind: __rt::BlockKind::#kind,
                module: ::core::module_path!(),
                line: ::core::line!(),
                methods: <#class as __rt::Table<#via>>::methods,
                protocols: &[#protocol],
                loads: &[#(#loads),*],
                learn: #learn,
                #outline
            }
        }
    }
}
