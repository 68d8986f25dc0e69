//! The type that the user names: an `Id` of the proxy's class, which implements the trait.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{FnArg, Pat, parse_quote};

use super::futures::Form;
use super::message::{Access, Message};
use super::{Implemented, Proxy};
use crate::method::Method;
use crate::syntax::tokens::generated;
use crate::syntax::{lifetimes, text};

impl Proxy {
    /// The header of an impl of `name` for the handle.
    fn implement(&self, name: TokenStream) -> TokenStream {
        let (ident, generics) = (generated(&self.name), &self.generics);
        let (arguments, bounds) = (generics.arguments(), generics.bounds());
        quote!(impl #generics #name for #ident #arguments #bounds)
    }

    pub(super) fn handle(&self) -> TokenStream {
        let Self { objrt, attrs, vis, generics, .. } = self;
        let (name, class, scope) = (generated(&self.name), self.class(), attrs.for_mentions());
        let (params, bounds, status) = (generics.with_defaults(), generics.bounds(), &attrs.status);
        let doc = format!(
            "Implements `{}` by sending messages, which hooks can intercept, around any implementor.",
            text::of(&self.traits[0].path)
        );
        let (constructors, plumbing, std) =
            (self.constructors(), self.plumbing(), self.std_impls());
        let impls = self.traits.iter().map(|own| self.trait_impl(own));
        quote! {
            #scope #status
            #[doc = #doc]
            #vis struct #name #params(#objrt::Id<#class>) #bounds;

            #scope
            const _: () = {
                use #objrt::__private as __rt;
                #constructors
                #plumbing
                #std
                #(#impls)*
            };
        }
    }

    /// An expression for a new object of the class, given its holder's `Option`.
    fn object(&self, target: TokenStream) -> TokenStream {
        let (ident, (holder, _)) = (self.hidden("Object"), self.storage());
        quote!(__rt::Id::new(#ident { base: __rt::Object::new(), implementor: __rt::#holder::new(#target) }))
    }

    fn around(&self, value: TokenStream) -> TokenStream {
        let held = self.hold(value);
        let object = self.object(quote!(__rt::Option::Some(#held)));
        quote!(Self(#object))
    }

    fn constructors(&self) -> TokenStream {
        let (name, generics, class) = (generated(&self.name), &self.generics, self.class());
        let (arguments, bounds, implementor) =
            (generics.arguments(), generics.bounds(), self.implementor());
        let new = self.around(match self.takes(Access::Counted) {
            true => quote!(implementor),
            false => quote!(__rt::Inline(implementor)),
        });
        let from_pointer = self.takes_pointers().then(|| {
            let (pointer, body) = (self.pointer(), self.around(quote!(pointer)));
            quote! {
                /// A proxy around the implementor behind a pointer, such as a `Box` or an `Arc` of
                /// a `dyn`.
                pub fn from_pointer<__T: ?__rt::Sized + #implementor, __P: #pointer>(pointer: __P) -> Self {
                    #body
                }
            }
        });
        quote! {
            impl #generics #name #arguments #bounds {
                /// A proxy around `implementor`.
                pub fn new<__T: #implementor>(implementor: __T) -> Self {
                    #new
                }

                #from_pointer

                /// The class of the proxy's object.
                pub fn class() -> __rt::Class {
                    <#class as __rt::ClassType>::class()
                }
            }
        }
    }

    /// What lets `method!`, `msg_send!`, hooks and mocks take the handle for its class.
    fn plumbing(&self) -> TokenStream {
        let (name, generics, class) = (generated(&self.name), &self.generics, self.class());
        let (arguments, bounds) = (generics.arguments(), generics.bounds());
        let vacant = self.object(quote!(__rt::Option::None));
        let [deref, proxy, owner, receiver, mockable] = [
            quote!(Deref),
            quote!(ProxyType),
            quote!(MethodOwner),
            quote!(Receiver),
            quote!(Mockable),
        ]
        .map(|name| self.implement(quote!(__rt::#name)));
        quote! {
            #deref {
                type Target = __rt::Id<#class>;

                #[inline]
                fn deref(&self) -> &Self::Target { &self.0 }
            }

            #proxy {
                type Class = #class;

                fn __around(object: __rt::Id<#class>) -> Self { Self(object) }
            }

            #owner { type Type = #class; }

            #receiver {
                #[inline]
                fn __destination(&self) -> __rt::Destination<'_> {
                    __rt::Receiver::__destination(&self.0)
                }
            }

            #mockable {
                #[track_caller]
                fn __mock() -> __rt::Mock<Self> { __rt::Mock::__of_proxy(#vacant) }
            }

            impl #generics __rt::MethodsOf<#name #arguments> for #class #bounds {}
        }
    }

    fn std_impls(&self) -> TokenStream {
        let (target, label) = (self.target_trait(), self.plain_name());
        let format = |name, body| {
            let head = self.implement(quote!(::core::fmt::#name));
            quote!(#head { fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #body } })
        };
        let anonymous = quote!(::core::fmt::Debug::fmt(&self.0, f));
        let mut impls = TokenStream::new();
        for (name, function) in self.formats() {
            let body = quote! {
                match self.0.implementor.peek() {
                    __rt::Option::Some(own) => <dyn #target as #target>::#function(&**own, f),
                    __rt::Option::None => #anonymous,
                }
            };
            impls.extend(format(quote!(#name), body));
        }
        if !self.supertraits.has("Debug") && !self.supertraits.lists("Debug") {
            impls.extend(format(quote!(Debug), anonymous));
        }
        if self.supertraits.has("Error") {
            let head = self.implement(quote!(::core::error::Error));
            impls.extend(quote!(#head {
                fn source(&self) -> __rt::Option<&(dyn ::core::error::Error + 'static)> {
                    <dyn #target as #target>::__as_source(&**self.0.implementor.peek()?)
                }
            }));
        }
        let shared = quote!(Self(::core::clone::Clone::clone(&self.0)));
        let clone = match self.clones_implementor() {
            true => {
                let label = format!("{label}::clone");
                let copy = quote!(<dyn #target as #target>::__as_clone(&**self.0.implementor.read(#label)));
                let object = self.object(quote!(__rt::Option::Some(#copy)));
                // A mock has no implementor, and its clones must all count as that mock.
                Some(quote!(if self.0.implementor.is_vacant() { #shared } else { Self(#object) }))
            }
            false => (!self.is_guarded() && !self.supertraits.lists("Clone")).then_some(shared),
        };
        let head = self.implement(quote!(::core::clone::Clone));
        impls.extend(match clone {
            Some(body) => quote!(#head { fn clone(&self) -> Self { #body } }),
            None => self.refuse_clone(),
        });
        impls
    }

    /// Keeps `.clone()` on a proxy that is not `Clone` from finding its `Id`'s, which would share
    /// the implementor. A bound with a `for` is checked only where the fn is called.
    fn refuse_clone(&self) -> TokenStream {
        let mut messages = self.traits.iter().flat_map(|own| &own.messages);
        if messages.any(|own| own.method.name == "clone") {
            return TokenStream::new();
        }
        let (name, generics) = (generated(&self.name), &self.generics);
        let (arguments, bounds) = (generics.arguments(), generics.bounds());
        quote! {
            impl #generics #name #arguments #bounds {
                #[doc(hidden)]
                #[must_use]
                pub fn clone(&self) -> Self where for<'__any> Self: ::core::clone::Clone {
                    ::core::clone::Clone::clone(self)
                }
            }
        }
    }

    fn trait_impl(
        &self,
        Implemented { path, attrs, messages, items, .. }: &Implemented,
    ) -> TokenStream {
        let head = self.implement(quote!(#path));
        let functions = messages.iter().map(|message| self.send(message));
        quote!(#attrs #head { #items #(#functions)* })
    }

    /// The trait's method, as a typed call to the class's.
    fn send(&self, Message { written, future, method, .. }: &Message) -> TokenStream {
        let (mut sig, class, bindings) = (written.clone(), self.class(), method.bindings());
        let (this, name, lower) = (method.this(), &method.name, lower_args(method));
        let mut names = bindings.iter();
        for input in &mut sig.inputs {
            match input {
                FnArg::Receiver(own) => own.mutability = None,
                FnArg::Typed(own) => {
                    let binding: Pat =
                        names.next().map_or(parse_quote!(_), |own| parse_quote!(#own));
                    (own.attrs, *own.pat) = (Vec::new(), binding);
                }
            }
        }
        let call = quote_spanned!(method.span()=> <#class>::#name(&#this.0, #(#bindings),*));
        let awaited = quote!(#lower #call.await);
        let body = match future {
            None => quote!(#lower #call),
            // The listing's `#[async_trait]` is on the impl too, and has yet to run.
            Some(own) if own.form == Form::Boxed && sig.asyncness.is_some() => awaited,
            Some(own) => {
                if sig.asyncness.is_some() {
                    own.make_opaque(&mut sig);
                }
                // An `impl Future` cannot hide a box that lives for the shorter of two lifetimes.
                let lent = method.args.iter().flat_map(|arg| lifetimes::all_in(&arg.param.ty));
                match (own.form, method.has_generic_args()) {
                    (Form::Boxed, false) => call,
                    (Form::Boxed, true) => quote!(__rt::Box::pin(async move { #awaited })),
                    (_, false) if lent.count() <= 1 => call,
                    _ => quote!(async move { #awaited }),
                }
            }
        };
        let tracked =
            (sig.asyncness.is_none() && sig.abi.is_none()).then(|| quote!(#[track_caller]));
        let scope = method.attrs.for_mentions();
        quote!(#scope #[inline] #tracked #sig { #body })
    }
}

/// The statements that make each `impl Trait` concrete. The trait's fn lacks the names that the
/// class's has for lifetimes.
fn lower_args(method: &Method) -> TokenStream {
    let mut method = method.clone();
    method.args.iter_mut().for_each(|arg| lifetimes::elide(&mut arg.param.ty));
    method.lower_args()
}
