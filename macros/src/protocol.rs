//! `#[objc_protocol]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{ItemTrait, Path, TypeParamBound};

use crate::block::helpers::without_helpers;
use crate::block::items::{self, Function, Item};
use crate::block::method::{Method, Receiver};
use crate::block::parse::Seen;
use crate::block::register::learn_types;
use crate::block::stand_in::StandIn;
use crate::syntax::attrs::Attrs;
use crate::syntax::checked::{assert, checked, dyn_of};
use crate::syntax::errors::Errors;
use crate::syntax::options::{CRATE, Options};
use crate::syntax::selector::{Namespace, name_hash};

struct Protocol {
    runtime: TokenStream,
    header: ItemTrait,
    parents: Vec<Path>,
    methods: Vec<Method>,
    stand_ins: Vec<StandIn>,
}

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let expansion = match Protocol::parse(options, item.clone(), &mut errors) {
        Some(protocol) => protocol.expand(),
        None => without_helpers(item),
    };
    quote!(#expansion #errors)
}

impl Protocol {
    fn parse(options: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<Self> {
        let runtime =
            Options::parse(options, &[CRATE], "`#[objc_protocol]`", errors).runtime(errors);
        let (header, contents) = items::hollow(item);
        let header: ItemTrait = errors.note(syn::parse2(header))?;
        errors.clean(|errors| check_header(&header, errors))?;
        let parents = header.supertraits.iter().filter_map(parent).collect();
        let mut protocol =
            Self { runtime, header, parents, methods: Vec::new(), stand_ins: Vec::new() };
        let mut seen = Seen::default();
        for item in items::parse(contents, errors) {
            match item {
                Item::Fn(function) if seen.has_name(&function, errors) => {}
                Item::Fn(function) => match read_method(&function, &mut seen, errors) {
                    Some(method) => protocol.methods.push(method),
                    None => protocol.stand_ins.push(StandIn::new(*function, errors)),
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
        let ItemTrait { attrs, vis, ident, supertraits, .. } = &self.header;
        let (runtime, supertraits) = (&self.runtime, supertraits.iter());
        let declarations = self.methods.iter().map(|method| self.declare(method));
        let stand_ins = self.stand_ins.iter().map(StandIn::provided);
        let marker = format_ident!("__{}", ident, span = proc_macro2::Span::call_site());
        let (traits, table, descriptor) = (self.traits(), self.table(), self.descriptor());
        // With the user's span, so that a note about this bound points at the trait.
        let adopted = quote_spanned!(ident.span()=> #runtime::Adopts<#marker>);
        quote! {
            #(#attrs)*
            #vis trait #ident: #runtime::Conformer + #adopted #(+ #supertraits)* {
                #(#declarations)*
                #(#stand_ins)*
            }

            #[doc(hidden)]
            pub enum #marker {}

            const _: () = {
                use #runtime as __rt;

                impl __rt::IsProtocol for dyn #ident {
                    type Marker = #marker;
                }

                #traits
                #table
                #descriptor
            };
        }
    }

    /// `AnyConformer` implements the trait by sending messages, and so lets any object be one.
    fn traits(&self) -> TokenStream {
        let (ident, parents) = (&self.header.ident, &self.parents);
        let are_protocols = parents.iter().map(|parent| assert(dyn_of(parent), "IsProtocol"));
        let required = self.methods.iter().filter(|method| !is_optional(method)).map(|method| {
            let (cfg, signature, send) =
                (&method.attrs.cfg, method.public_signature(&self.runtime), send(method));
            quote!(#cfg #[inline] #[track_caller] #signature { #send })
        });
        quote! {
            type __Protocol = __rt::Checked<dyn #ident, { 0 #(+ #are_protocols)* }>;

            impl<__P: ?::core::marker::Sized + #ident> #ident for __rt::AnyConformer<__P>
            where
                #(Self: #parents,)*
            {
                #(#required)*
            }

            __rt::protocol!(#ident, __Protocol, &__DESCRIPTOR);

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
        }
    }

    fn table(&self) -> TokenStream {
        let ident = &self.header.ident;
        let (mut names, mut methods, mut declares) = (quote!(), quote!(), quote!());
        for method in &self.methods {
            let (cfg, selector, side) = (&method.attrs.cfg, &method.selector, method.side());
            let (types, text) = (method.message_types(), method.text());
            let hash = name_hash(Namespace::Inherited, &method.plain_name());
            let this = if method.is_class_method() {
                quote!(__rt::ClassData)
            } else {
                quote!(__rt::Object)
            };
            let no_body = quote!(__rt::Option::None);
            names.extend(quote!(#cfg #hash,));
            // The user's own span makes the recorded location the method's.
            methods.extend(quote_spanned! {method.name.span()=>
                #cfg __rt::MethodDescriptor::new::<#this, #types>(#no_body, #selector, 0, #text),
            });
            declares.extend(quote! {
                #cfg impl __rt::Declares<#hash, (#side, #types), ()> for dyn #ident {}
            });
        }
        quote! {
            impl __rt::Table<()> for dyn #ident {
                const NAMES: &'static [__rt::U64] = &[#names];
                const METHODS: &'static [__rt::MethodDescriptor] = &[#methods];
            }
            #declares
        }
    }

    fn descriptor(&self) -> TokenStream {
        let ItemTrait { attrs, ident, .. } = &self.header;
        let (name, doc) = (ident.unraw().to_string(), Attrs::of(attrs).doc());
        let parents = self.parents.iter().map(|parent| checked(dyn_of(parent), "IsProtocol"));
        let methods = self.methods.iter().map(|method| {
            let (cfg, is_optional) = (&method.attrs.cfg, is_optional(method));
            let hash = name_hash(Namespace::Inherited, &method.plain_name());
            let method = quote!(<dyn #ident as __rt::Declares<#hash, _, ()>>::METHOD);
            quote!(#cfg __rt::ProtocolMethod::new(#method, #is_optional))
        });
        let learn = learn_types(self.methods.iter());
        quote! {
            static __DESCRIPTOR: __rt::ProtocolDescriptor = __rt::ProtocolDescriptor {
                name: #name,
                module: ::core::module_path!(),
                doc: #doc,
                parents: &[#(__rt::Protocol::of::<#parents>),*],
                methods: &[#(#methods),*],
                learn: [__rt::learn_protocol::<dyn #ident>, #learn],
                key: __rt::ProtocolKey::unassigned(),
            };
            __rt::link!(LinkedProtocol(__rt::Protocol::of::<dyn #ident>));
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

fn check_header(header: &ItemTrait, errors: &mut Errors) {
    if !header.generics.params.is_empty() {
        let message = "a protocol cannot be generic, because each message has one signature; write \
                       concrete types";
        errors.add(&header.generics, message);
    }
    if let Some(token) = &header.unsafety {
        let message = "a protocol cannot be `unsafe`, because any object can be put behind it; \
                       remove this";
        errors.add(token, message);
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
    let (site, to, bindings) =
        (method.site(&method.selector.to_token_stream()), receiver(method), method.bindings());
    quote!(#site __SITE.call(#to, (#(#bindings,)*)))
}

fn read_method(function: &Function, seen: &mut Seen, errors: &mut Errors) -> Option<Method> {
    let method = Method::parse(function, None, errors)?;
    errors.clean(|errors| {
        seen.check_selector(&method, errors);
        check_method(&method, errors);
    })?;
    Some(method)
}

fn check_method(method: &Method, errors: &mut Errors) {
    if let Some(hook) = method.hook {
        let message =
            format!("`#[{}]` goes in a class's `impl` block, not in a protocol", hook.attribute);
        errors.add(&method.name, message);
    }
    if let Some(attr) = &method.overrides {
        errors.add(attr, "a protocol's method overrides nothing; remove `#[overrides]`");
    }
    if let Some(attr) = &method.export {
        errors
            .add(attr, "each class chooses what it exports; move `#[export]` to the `impl` block");
    }
    let class_param = match &method.receiver {
        Receiver::Class(param) => param.as_deref(),
        Receiver::Instance(_) => None,
    };
    for param in method.cmd.iter().chain(class_param) {
        let message = "this parameter is no part of the message; write it only where a class \
                       implements the method";
        errors.add(param, message);
    }
    match (&method.body, &method.optional, method.asyncness) {
        (Some(_), None, _) => {
            let message = "a required method has no body; write `;`, or add `#[optional]` to run \
                           this one for objects that lack the method";
            errors.add(&method.name, message);
        }
        (Some(body), _, Some(_)) => {
            errors.add(body, "an `async fn` of a protocol cannot have a fallback body; write `;`");
        }
        _ => {}
    }
}
