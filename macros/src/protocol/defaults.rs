//! The default bodies of a protocol, which the runtime gives to the classes that lack the methods.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Protocol;
use crate::method::Method;
use crate::syntax::selector::Namespace;
use crate::syntax::tokens::local;

pub fn has_default(method: &Method) -> bool {
    method.body.is_some() && method.optional.is_none()
}

impl Protocol {
    /// The bodies, and the impls that lead to them. An instance method's is in the protocol's table.
    pub(super) fn defaults(&self) -> TokenStream {
        let (this, generics, bounds) = (self.this(), &self.generics, self.generics.bounds());
        let with_class = generics.and(quote!(__C: #this));
        let (of_class, of_instances): (Vec<_>, Vec<_>) = self
            .methods
            .iter()
            .filter(|own| has_default(own))
            .partition(|own| own.is_class_method());
        let provided = of_class.iter().chain(&of_instances).map(|method| {
            let (cfg, hash) = (&method.attrs.cfg, method.hash(Namespace::Inherited));
            quote!(#cfg impl #generics __rt::Provides<#hash> for dyn #this #bounds {})
        });
        let descriptors = of_class.iter().map(|method| {
            let (scope, descriptor) =
                (method.attrs.scope(), descriptor(method, Some(self.code(method))));
            let asynchronous = method.asynchronous();
            quote!(#scope #descriptor #asynchronous)
        });
        let instance_bodies = self.bodies(&of_instances, quote!(__InstanceBodies), false);
        let class_bodies = self.bodies(&of_class, quote!(__ClassBodies), true);
        quote! {
            #instance_bodies
            #class_bodies
            #(#provided)*

            impl #with_class __rt::ClassDefaults<__C> for dyn #this #bounds {
                const METHODS: &'static [__rt::MethodDescriptor] = &[#(#descriptors),*];
            }
        }
    }

    /// A trait that holds the bodies, in which `Self` is any implementor, as it was where they were
    /// written.
    fn bodies(
        &self,
        methods: &[&Method],
        name: TokenStream,
        is_sized: bool,
    ) -> Option<TokenStream> {
        let (this, generics, bounds) = (self.this(), &self.generics, self.generics.bounds());
        let (with_any, arguments) = (generics.and(quote!(__T: #this)), generics.arguments());
        let functions = methods.iter().filter_map(|method| {
            Some(method.written_fn(body_name(method), method.body.as_ref()?).definition())
        });
        let sized = is_sized.then(|| quote!(+ __rt::Sized));
        (!methods.is_empty()).then(|| {
            quote! {
                trait #name #generics: #this #sized #bounds { #(#functions)* }
                impl #with_any #name #arguments for __T #bounds {}
            }
        })
    }

    /// The method's entry in the protocol's table.
    pub(super) fn table_entry(&self, method: &Method) -> TokenStream {
        descriptor(
            method,
            (has_default(method) && !method.is_class_method()).then(|| self.code(method)),
        )
    }

    /// A closure that runs the default body. A class method's expects the class to be `__C`.
    fn code(&self, method: &Method) -> TokenStream {
        let (name, bindings, this) = (body_name(method), method.bindings(), local("__this"));
        let arguments = self.generics.arguments();
        let call = |object: TokenStream| match method.is_class_method() {
            true => quote!(<__C as __ClassBodies #arguments>::#name(#(#bindings),*)),
            false => {
                let conformer = quote!(__rt::as_conformer::<__Protocol #arguments>(#object));
                quote!(<_ as __InstanceBodies #arguments>::#name(#conformer, #(#bindings),*))
            }
        };
        let body = method.result_of(&this, None, call);
        quote!(|#this, (#(#bindings,)*), _| #body)
    }
}

fn descriptor(method: &Method, code: Option<TokenStream>) -> TokenStream {
    let (selector, types, text) = (&method.selector, method.message_types(), method.text());
    let this = method.receiver_type(quote!(__rt::Object));
    // The user's own span makes the recorded location the method's.
    let (span, tagged) = (method.name.span(), method.tagged());
    match code {
        Some(code) => quote_spanned! {span=>
            __rt::MethodDescriptor::adapted::<#this, #types, _>(#code, #selector, 0, #text) #tagged
        },
        None => quote_spanned! {span=>
            __rt::MethodDescriptor::declared::<#this, #types>(#selector, 0, #text) #tagged
        },
    }
}

fn body_name(method: &Method) -> Ident {
    format_ident!("__default_{}", method.name, span = method.span())
}
