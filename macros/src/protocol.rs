//! `#[objc_protocol]`.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{ItemTrait, Path, TypeParamBound};

use crate::block::expand::learn_types;
use crate::block::items::{self, Function, Item};
use crate::block::method::{Method, Receiver};
use crate::block::parse::Seen;
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::options::{CRATE, Options};
use crate::syntax::selector::{Namespace, name_hash};

struct Protocol {
    runtime: TokenStream,
    header: ItemTrait,
    parents: Vec<Path>,
    methods: Vec<Method>,
    /// Fns with mistakes, kept as provided methods so that their uses compile.
    broken: Vec<Function>,
}

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let expansion = match Protocol::parse(options, item.clone(), &mut errors) {
        Some(protocol) => protocol.expand(),
        None => items::without_helpers(item),
    };
    quote!(#expansion #errors)
}

impl Protocol {
    fn parse(options: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<Self> {
        let runtime =
            Options::parse(options, &[CRATE], "`#[objc_protocol]`", errors).runtime(errors);
        let (header, contents) = items::hollow(item);
        let header: ItemTrait = errors.note(syn::parse2(header))?;
        errors.clean(|errors| {
            if !header.generics.params.is_empty() {
                errors.add(
                    &header.generics,
                    "a protocol cannot be generic, because each message has one signature",
                );
            }
            if let Some(token) = &header.unsafety {
                errors.add(
                    token,
                    "a protocol cannot be `unsafe`, because any object can be put behind it",
                );
            }
        })?;
        let parents = header.supertraits.iter().filter_map(parent).collect();
        let mut protocol =
            Self { runtime, header, parents, methods: Vec::new(), broken: Vec::new() };
        let mut seen = Seen::default();
        for item in items::parse(contents, errors) {
            match item {
                Item::Fn(function) if seen.has_name(&function, errors) => {}
                Item::Fn(function) => match read_method(&function, &mut seen, errors) {
                    Some(method) => protocol.methods.push(method),
                    None => protocol.broken.push(*function),
                },
                Item::Other(tokens) => {
                    errors.add(tokens, "a protocol holds only methods; move this out of it")
                }
                Item::Broken(_) => {}
            }
        }
        Some(protocol)
    }

    fn expand(&self) -> TokenStream {
        let Self { runtime, parents, .. } = self;
        let ItemTrait { attrs, vis, ident, supertraits, .. } = &self.header;
        let supertraits = supertraits.iter();
        let declarations = self.methods.iter().map(|method| self.declare(method));
        let broken = self.broken.iter().map(|function| {
            let mut function = Function { body: None, ..function.clone() };
            function
                .sig
                .generics
                .make_where_clause()
                .predicates
                .push(syn::parse_quote!(Self: ::core::marker::Sized));
            quote!(#[allow(warnings)] #function)
        });
        let required = self.methods.iter().filter(|method| !is_optional(method)).map(|method| {
            let (cfg, signature, send) =
                (&method.attrs.cfg, method.public_signature(runtime), send(method));
            quote!(#cfg #[inline] #[track_caller] #signature { #send })
        });

        let mut declares = TokenStream::new();
        let mut list = TokenStream::new();
        for method in &self.methods {
            let (cfg, signature, is_optional) =
                (&method.attrs.cfg, method.signature_type(), is_optional(method));
            let hash = name_hash(Namespace::Inherited, &method.plain_name());
            let (selector, bit) = (method.selector.to_token_stream(), Literal::u16_unsuffixed(0));
            let descriptor = method.descriptor(&quote!(__rt::Object), &selector, &bit, false);
            declares.extend(quote! {
                #cfg
                unsafe impl __rt::Declares<#hash, #signature> for dyn #ident {
                    const METHOD: __rt::MethodDescriptor = #descriptor;
                }
            });
            list.extend(quote!(#cfg __rt::ProtocolMethod::new(<dyn #ident as __rt::Declares<#hash, _>>::METHOD, #is_optional),));
        }
        let (name, doc) = (ident.unraw().to_string(), Attrs::of(attrs).doc());
        let learn = learn_types(self.methods.iter());
        let parents = parents
            .iter()
            .map(|parent| quote_spanned!(parent.span()=> __rt::Protocol::of::<dyn #parent>));

        // The `unsafe impl`s are sound because `AnyConformer` has no fields and only sends messages.
        quote! {
            #(#attrs)*
            #vis trait #ident: #runtime::Conformer #(+ #supertraits)* {
                #(#declarations)*
                #(#broken)*

                #[doc(hidden)]
                fn __needs_the_objc_class_attribute() where Self: ::core::marker::Sized;
            }

            const _: () = {
                use #runtime as __rt;

                impl<__P: ?::core::marker::Sized + #ident> #ident for __rt::AnyConformer<__P> {
                    #(#required)*
                    fn __needs_the_objc_class_attribute() {}
                }

                unsafe impl __rt::Referent for dyn #ident {
                    type Fields = __rt::Object;
                    type Parent = __rt::Top;

                    #[inline]
                    fn kind() -> __rt::Kind {
                        __rt::Kind::Protocol(__rt::Protocol::of::<Self>())
                    }

                    #[inline]
                    fn view(object: *const __rt::Object) -> *const Self {
                        object.cast::<__rt::AnyConformer<Self>>()
                    }
                }

                unsafe impl __rt::ProtocolType for dyn #ident {
                    #[inline]
                    fn descriptor() -> &'static __rt::ProtocolDescriptor {
                        &__DESCRIPTOR
                    }
                }

                unsafe impl<__T: ?::core::marker::Sized + #ident> __rt::Upcast<__T> for dyn #ident {}
                unsafe impl __rt::Inherits<__rt::Object> for dyn #ident {}

                impl ::core::ops::Deref for dyn #ident {
                    type Target = __rt::Object;

                    #[inline]
                    fn deref(&self) -> &__rt::Object {
                        __rt::Conformer::__object(self)
                    }
                }

                impl __rt::Receiver for dyn #ident {
                    #[inline]
                    fn __destination(&self) -> __rt::Destination<'_> {
                        __rt::Destination::object(self)
                    }
                }

                #declares

                static __DESCRIPTOR: __rt::ProtocolDescriptor = __rt::ProtocolDescriptor {
                    name: #name,
                    module: ::core::module_path!(),
                    doc: #doc,
                    parents: &[#(#parents),*],
                    methods: &[#list],
                    learn: [__rt::learn_protocol::<dyn #ident>, #learn],
                    key: __rt::ProtocolKey::unassigned(),
                };
                __rt::link!(LinkedProtocol(__rt::Protocol::of::<dyn #ident>));
            };
        }
    }

    /// The method as the trait has it. An optional one is provided, and sends the message.
    fn declare(&self, method: &Method) -> TokenStream {
        let runtime = &self.runtime;
        let Attrs { cfg, interface, lints, body: body_attrs, .. } = &method.attrs;
        let signature = method.public_signature(runtime);
        let bound = method.is_class_method().then(|| quote!(where Self: ::core::marker::Sized));
        let head = quote!(#cfg #interface #lints #body_attrs #[track_caller] #signature #bound);
        if !is_optional(method) {
            return quote!(#head;);
        }
        let fallback = method.body.as_ref().map(|body| {
            let (selector, receiver) = (&method.selector, receiver(method));
            let (bindings, patterns) =
                (method.bindings(), method.args.iter().map(|arg| &arg.param.pat));
            quote! {
                static __SEL: __rt::LazySel = __rt::LazySel::new(#selector);
                if !__rt::implements(#receiver, __SEL.get()) {
                    #(let #patterns = #bindings;)*
                    #body
                } else
            }
        });
        let send = send(method);
        quote!(#head { use #runtime as __rt; #fallback { #send } })
    }
}

fn parent(bound: &TypeParamBound) -> Option<Path> {
    let TypeParamBound::Trait(bound) = bound else { return None };
    let name = &bound.path.segments.last()?.ident;
    (name != "Send" && name != "Sync").then(|| bound.path.clone())
}

fn is_optional(method: &Method) -> bool {
    method.optional.is_some()
}

fn receiver(method: &Method) -> TokenStream {
    match &method.receiver {
        Receiver::Instance(this) => quote!(__rt::Conformer::__object(#this)),
        Receiver::Class(_) => quote!(&<Self as __rt::Conformer>::__class()),
    }
}

fn send(method: &Method) -> TokenStream {
    method.send(&method.selector.to_token_stream(), receiver(method))
}

fn read_method(function: &Function, seen: &mut Seen, errors: &mut Errors) -> Option<Method> {
    let method = Method::parse(function, None, errors)?;
    errors.clean(|errors| {
        seen.check_selector(&method, errors);
        if let Some(hook) = method.hook {
            errors.add(&method.name, format!("`#[{}]` goes in a class's `impl` block, not in a protocol", hook.attribute));
        }
        if let Some(attr) = &method.overrides {
            errors.add(attr, "a protocol's method overrides nothing; remove `#[overrides]`");
        }
        if let Some(attr) = &method.export {
            errors.add(attr, "each class chooses what it exports; move `#[export]` to the `impl` block");
        }
        let class_param = match &method.receiver {
            Receiver::Class(param) => param.as_deref(),
            Receiver::Instance(_) => None,
        };
        for param in method.cmd.iter().chain(class_param) {
            errors.add(param, "this parameter is no part of the message; write it only where a class implements the method");
        }
        match (&method.body, &method.optional, method.asyncness) {
            (Some(_), None, _) => errors.add(
                &method.name,
                "a required method has no body; add `#[optional]` to run this one for objects that lack the method",
            ),
            (Some(body), _, Some(_)) => errors.add(body, "an `async fn` of a protocol cannot have a fallback body; write `;`"),
            _ => {}
        }
    })?;
    Some(method)
}
