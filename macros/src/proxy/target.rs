//! How the proxy's class reaches its implementor.
//!
//! The user's trait may not be usable as `dyn`. So the class holds a `dyn` of a hidden trait, the
//! *target*, which has each message's concrete signature and is implemented for every implementor.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Lifetime, Pat, Type, parse_quote};

use super::futures::Form;
use super::message::{Access, Message};
use super::{Implemented, Proxy};
use crate::method::Method;
use crate::syntax::lifetimes::name_each_elided;
use crate::syntax::tokens::local;
use crate::syntax::types;

impl Proxy {
    fn runtime(&self) -> TokenStream {
        let objrt = &self.objrt;
        quote!(#objrt::__private)
    }

    /// The target trait, with its arguments.
    pub(super) fn target_trait(&self) -> TokenStream {
        let (ident, arguments) = (self.hidden("Target"), self.generics.arguments());
        quote!(#ident #arguments)
    }

    /// The runtime's type that holds the implementor, and the pointer that it holds it by.
    pub(super) fn storage(&self) -> (Ident, Ident) {
        let holder = if self.is_guarded() { "Guarded" } else { "Shared" };
        let pointer = if self.takes(Access::Counted) { "Arc" } else { "Box" };
        (format_ident!("{holder}"), format_ident!("{pointer}"))
    }

    /// The type of the class's one field.
    pub(super) fn holder(&self) -> TokenStream {
        let (runtime, target, (holder, pointer)) =
            (self.runtime(), self.target_trait(), self.storage());
        quote!(#runtime::#holder<#runtime::#pointer<dyn #target>>)
    }

    /// Whether the proxy clones its implementor, as it must if it cannot share it.
    pub(super) fn clones_implementor(&self) -> bool {
        self.is_guarded() && self.supertraits.has("Clone")
    }

    /// Whether the implementor may be behind any pointer, and so unsized.
    pub(super) fn takes_pointers(&self) -> bool {
        let needs_value = |own: &Message| {
            own.is_for_sized || own.access.consumes() || own.access == Access::Counted
        };
        !self.clones_implementor() && !self.messages().any(needs_value)
    }

    /// The bound that says which threads an implementor, or a pointer to one, must suit.
    pub(super) fn threads(&self) -> Option<TokenStream> {
        let bound = if self.is_unshared() { quote!(CanBeSent) } else { quote!(CanBeShared) };
        (!self.is_unsendable).then(|| quote!(+ __rt::#bound))
    }

    /// The bounds on an implementor.
    pub(super) fn implementor(&self) -> TokenStream {
        let bounds = self.traits.iter().map(|own| &own.bound).chain(&self.supertraits.known);
        let unpin = self.takes(Access::Pinned).then(|| quote!(+ ::core::marker::Unpin));
        let threads = self.threads();
        quote!(#(#bounds +)* 'static #threads #unpin)
    }

    /// The bounds on a pointer to the implementor `__T`.
    pub(super) fn pointer(&self) -> TokenStream {
        let deref = if self.is_guarded() { quote!(DerefMut) } else { quote!(Deref) };
        let threads = self.threads();
        quote!(::core::ops::#deref<Target = __T> + 'static #threads)
    }

    /// The trait's formats that go to the implementor, each with its fn in the target.
    pub(super) fn formats(&self) -> impl Iterator<Item = (Ident, Ident)> {
        let names = ["Debug", "Display"].into_iter().filter(|name| self.supertraits.has(name));
        names.map(|name| (format_ident!("{name}"), format_ident!("__as_{}", name.to_lowercase())))
    }

    pub(super) fn target(&self) -> TokenStream {
        let (runtime, generics, scope) =
            (self.runtime(), &self.generics, self.attrs.for_mentions());
        let (target, predicates, implementor) =
            (self.target_trait(), generics.predicates(), self.implementor());
        let ident = self.hidden("Target");
        let functions = self.traits.iter().flat_map(|own| {
            own.messages.iter().map(move |message| {
                let scope = message.method.attrs.for_mentions();
                let signature = self.signature(message);
                (quote!(#scope #signature), self.forward(own, message))
            })
        });
        let (signatures, bodies): (Vec<_>, Vec<_>) =
            functions.chain(self.std_functions().into_iter().map(|own| own.1)).unzip();
        let (params, mut held) = match self.takes_pointers() {
            true => {
                let pointer = self.pointer();
                (quote!(__T: ?__rt::Sized + #implementor, __P: #pointer), quote!(__P))
            }
            false if self.takes(Access::Counted) => (quote!(__T: #implementor), quote!(__T)),
            false => (quote!(__T: #implementor), quote!(__rt::Inline<__T>)),
        };
        if self.is_unshared() {
            held = quote!(__rt::Unshared<#held>);
        }
        let threads =
            (!self.is_unsendable).then(|| quote!(: ::core::marker::Send + ::core::marker::Sync));
        let with_params = generics.and(params);
        quote! {
            #scope
            #[cfg_attr(clippy, #runtime::generated)]
            trait #ident #generics #threads where #predicates { #(#signatures;)* }

            #scope
            const _: () = {
                use #runtime as __rt;

                impl #with_params #target for #held where #predicates {
                    #(#[inline] #signatures { #bodies })*
                }
            };
        }
    }

    /// The implementor behind a target's `&self`.
    fn shared(&self) -> TokenStream {
        match (self.is_unshared(), self.takes(Access::Counted)) {
            (true, _) => quote!(&**__rt::Unshared::lock(self)),
            (_, true) => quote!(self),
            _ => quote!(&**self),
        }
    }

    /// The target's fns for std's supertraits, which are not messages: each one's name as users know it,
    /// its signature and its body.
    pub(super) fn std_functions(&self) -> Vec<(String, (TokenStream, TokenStream))> {
        let (runtime, this, target) = (self.runtime(), self.shared(), self.target_trait());
        let format = |(format, name)| {
            let signature =
                quote!(fn #name(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result);
            (
                format!("{format}::fmt"),
                (signature, quote!(<__T as ::core::fmt::#format>::fmt(#this, f))),
            )
        };
        let mut functions: Vec<_> = self.formats().map(format).collect();
        if self.supertraits.has("Error") {
            let source = quote!(#runtime::Option<&(dyn ::core::error::Error + 'static)>);
            let body = quote!(<__T as ::core::error::Error>::source(#this));
            functions
                .push(("Error::source".into(), (quote!(fn __as_source(&self) -> #source), body)));
        }
        if self.clones_implementor() {
            let held = self.hold(quote!(__rt::Inline(<__T as ::core::clone::Clone>::clone(#this))));
            let signature = quote!(fn __as_clone(&self) -> #runtime::Box<dyn #target>);
            functions.push(("Clone::clone".into(), (signature, held)));
        }
        functions
    }

    /// The pointer to a target that holds `value`.
    pub(super) fn hold(&self, value: TokenStream) -> TokenStream {
        let (_, pointer) = self.storage();
        match self.is_unshared() {
            true => quote!(__rt::#pointer::new(__rt::Unshared::new(#value))),
            false => quote!(__rt::#pointer::new(#value)),
        }
    }

    /// The message's fn in the target. An async one returns a box that borrows all that it is lent.
    fn signature(&self, Message { access, future, method, .. }: &Message) -> TokenStream {
        let (runtime, name, bindings) = (self.runtime(), function_name(method), method.bindings());
        let mut types: Vec<Type> = method.args.iter().map(|arg| (*arg.param.ty).clone()).collect();
        let (mut generics, mut output) = (method.generics.clone(), method.output.clone());
        let mut receiver = method.receiver_lifetime.clone();
        if let Some(future) = future {
            let mut fresh = || {
                let lifetime =
                    Lifetime::new(&format!("'__{}", generics.params.len()), Span::call_site());
                generics.params.push(parse_quote!(#lifetime));
                lifetime
            };
            types.iter_mut().for_each(|ty| name_each_elided(ty, &mut fresh));
            let receiver = receiver.get_or_insert_with(fresh);
            name_each_elided(&mut output, || receiver.clone());
            generics.lifetimes_mut().for_each(|own| own.bounds.push(parse_quote!('__future)));
            generics.params.push(parse_quote!('__future));
            let marker = future.marker();
            let future = quote!(dyn ::core::future::Future<Output = #output> #marker + '__future);
            output = parse_quote!(::core::pin::Pin<#runtime::Box<#future>>);
        }
        let this = match access {
            Access::Shared => quote!(&#receiver self),
            Access::Mutable | Access::Pinned => quote!(&#receiver mut self),
            Access::Owned | Access::Boxed => quote!(self: #runtime::Box<Self>),
            Access::Counted => quote!(self: #runtime::Arc<Self>),
        };
        let output = types::arrow(&output);
        quote!(fn #name #generics(#this, #(#bindings: #types),*) #output)
    }

    /// The body of that fn, which calls the implementor.
    fn forward(&self, Implemented { path, .. }: &Implemented, message: &Message) -> TokenStream {
        let Message { access, future, method, .. } = message;
        let (lent, taken) = match self.is_unshared() {
            true => (
                quote!(&mut **__rt::Unshared::get_mut(self)),
                quote!(__rt::Unshared::into_inner(*self).0),
            ),
            false => (quote!(&mut **self), quote!((*self).0)),
        };
        let this = match access {
            Access::Shared => self.shared(),
            Access::Counted => quote!(self),
            Access::Mutable => lent,
            Access::Pinned => quote!(::core::pin::Pin::new(#lent)),
            Access::Owned => taken,
            Access::Boxed => quote!(__rt::Box::new(#taken)),
        };
        let values = method.args.iter().map(|arg| {
            let binding = &arg.binding;
            match (&arg.lowered, types::bare(arg.written_type())) {
                (None, _) => quote!(#binding),
                // A `&impl Trait` points to something sized, which a `dyn` is not.
                (Some(_), Type::Reference(syn::TypeReference { mutability, .. })) => {
                    quote!(&#mutability { #binding })
                }
                (Some(lowered), _) => lowered.for_body(binding),
            }
        });
        let name = &method.name;
        let call = quote!(<__T as #path>::#name(#this, #(#values),*));
        let boxed = |result| method.boxing.iter().fold(result, |result, own| own.apply(result));
        match future {
            None => boxed(call),
            Some(_) if method.boxing.is_some() || method.has_generic_args() => {
                let (result, output) = (boxed(quote!(#call.await)), local("__output"));
                quote!(__rt::Box::pin(async move { let #output = #result; #output as _ }))
            }
            Some(future) if future.form == Form::Boxed => call,
            Some(_) => quote!(__rt::Box::pin(#call)),
        }
    }

    /// The message as a method of the class. The handle has made each `impl Trait` concrete.
    pub(super) fn class_method(&self, Message { access, method, .. }: &Message) -> Method {
        let (this, target, name) = (method.this(), self.target_trait(), function_name(method));
        let label = format!("{}::{}", self.plain_name(), method.plain_name());
        let implementor = match access {
            Access::Shared => quote!(&**#this.implementor.read(#label)),
            Access::Counted => quote!(__rt::Arc::clone(#this.implementor.read(#label))),
            Access::Mutable | Access::Pinned => quote!(&mut **#this.implementor.write(#label)),
            Access::Owned | Access::Boxed => quote!(#this.implementor.take(#label)),
        };
        let (bindings, wait) = (method.bindings(), method.asyncness.map(|_| quote!(.await)));
        let body = quote!(<dyn #target as #target>::#name(#implementor, #(#bindings),*) #wait);
        let mut method =
            Method { body: Some(Group::new(Delimiter::Brace, body)), ..method.clone() };
        method.boxing = None;
        for (arg, (_, in_body)) in method.args.iter_mut().zip(&mut method.params) {
            let binding = &arg.binding;
            *in_body.pat = Pat::Verbatim(quote!(#binding));
            if arg.lowered.take().is_some() {
                in_body.ty = arg.param.ty.clone();
            }
        }
        method
    }
}

fn function_name(method: &Method) -> Ident {
    format_ident!("__call_{}", method.name, span = method.span())
}
