//! What an `impl` block expands to.
//!
//! Each method becomes a fn that sends the message, a hidden fn with the user's body, a descriptor,
//! and a check against any ancestor's method of the same name.

use std::collections::HashSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use super::method::Method;
use super::special::{Role, Special};
use super::{Block, Kind};
use crate::syntax::attrs::Attrs;
use crate::syntax::selector::{Namespace, guard_bit, name_hash};
use crate::syntax::{text, types};

/// The expansion so far, by where each part goes.
#[derive(Default)]
struct Parts {
    /// The category trait's items.
    declarations: TokenStream,
    /// The fns that callers see.
    interface: TokenStream,
    /// Hidden fns, and their declarations for where they need a trait.
    hidden: TokenStream,
    hidden_declarations: TokenStream,
    /// Items beside the `impl`s.
    items: TokenStream,
    /// The elements of the method list.
    list: TokenStream,
}

impl Block {
    pub fn expand(&self) -> TokenStream {
        let Self { runtime, class, attrs, .. } = self;
        let mut parts = Parts::default();
        for method in &self.methods {
            self.expand_method(method, &mut parts);
        }
        for special in &self.specials {
            self.expand_special(special, &mut parts);
        }
        let descriptor = self.descriptor(&parts.list);
        let registration = self.register(descriptor, &mut parts);

        let Parts { interface, hidden, hidden_declarations, items, .. } = &parts;
        let (verbatim, lints) = (&self.verbatim, Attrs::of(attrs).lints);
        let (inner_attrs, outer_attrs): (Vec<_>, Vec<_>) =
            attrs.iter().partition(|attr| matches!(attr.style, syn::AttrStyle::Inner(_)));
        let impls = match self.interface_trait() {
            None => quote! {
                #(#outer_attrs)*
                impl #class { #(#inner_attrs)* #interface #hidden #(#verbatim)* }
            },
            // The class may be another crate's, so even the hidden fns need a trait.
            Some(interface_trait) => {
                let proof = self.protocol.as_ref().map(|_| {
                    quote!(
                        fn __needs_the_objc_class_attribute() {}
                    )
                });
                let verbatim = verbatim.iter().filter(|_| self.protocol.is_some());
                quote! {
                    #lints
                    impl #interface_trait for #class { #proof #interface #(#verbatim)* }
                    trait __Hidden { #hidden_declarations }
                    #lints
                    impl __Hidden for #class { #hidden }
                }
            }
        };
        let category_trait = self.category_trait(&parts.declarations);
        quote! {
            #category_trait
            #registration
            const _: () = {
                use #runtime::{self as __rt, FindOther as _, FindSame as _};
                #impls
                #items
            };
        }
    }

    /// The protocol or category whose methods the block's are, if either.
    pub(super) fn interface_trait(&self) -> Option<TokenStream> {
        match (&self.protocol, &self.kind) {
            (Some(protocol), _) => Some(protocol.to_token_stream()),
            (None, Kind::Category { name, .. }) => Some(name.to_token_stream()),
            (None, _) => None,
        }
    }

    fn category_trait(&self, declarations: &TokenStream) -> Option<TokenStream> {
        let (Kind::Category { name, .. }, Some((vis, _)), None) =
            (&self.kind, &self.handle, &self.protocol)
        else {
            return None;
        };
        let attrs = Attrs::of(&self.attrs);
        let default_doc =
            format!("The methods that the category `{name}` gives `{}`.", text::of(&self.class));
        let default_doc = (!attrs.has_doc()).then(|| quote!(#[doc = #default_doc]));
        let (interface, lints) = (attrs.interface, attrs.lints);
        // A fn with a mistake is kept as a provided method, so that its callers compile.
        let broken = self.verbatim.iter().filter_map(|tokens| {
            let syn::ImplItemFn { attrs, sig, .. } = syn::parse2(tokens.clone()).ok()?;
            let bound = sig
                .generics
                .where_clause
                .is_none()
                .then(|| quote!(where Self: ::core::marker::Sized));
            Some(quote!(#(#attrs)* #[allow(warnings)] #sig #bound { ::core::unreachable!() }))
        });
        Some(
            quote!(#default_doc #interface #lints #[allow(dead_code)] #vis trait #name { #declarations #(#broken)* }),
        )
    }

    fn expand_method(&self, method: &Method, parts: &mut Parts) {
        let Self { class, .. } = self;
        let is_category = matches!(self.kind, Kind::Category { .. });
        let (cfg, name, signature) =
            (&method.attrs.cfg, method.plain_name(), method.signature_type());
        let inherited_hash = name_hash(Namespace::Inherited, &name);
        let search = |start| quote_spanned!(method.span()=> __rt::Search::<#start, #inherited_hash, #signature>::NEW.find());
        let superclass = quote!(<#class as __rt::ClassType>::Super);

        let mut selector = method.selector.to_token_stream();
        if let (Some(protocol), None) = (&self.protocol, method.hook) {
            let (constant, search) =
                (format_ident!("__SELECTOR_{name}"), search(quote!(dyn #protocol)));
            parts.items.extend(quote!(#cfg const #constant: &__rt::Str = __rt::selector_of(|| #search, #selector);));
            selector = constant.into_token_stream();
        }
        let bit = guard_bit(&text::of(class), &method.selector);

        let (mut hidden, calls_super) = method.bodies(class);
        let is_inherited = method.hook.is_none() && !is_category;
        if calls_super {
            hidden.push(method.super_fn(
                class,
                &selector,
                is_inherited.then(|| search(superclass.clone())),
            ));
        }
        for function in hidden {
            parts.hidden.extend(function.definition());
            parts.hidden_declarations.extend(function.declaration(cfg));
        }
        self.expand_interface(method, method.typed_call(class, &selector, &bit), parts);

        // A protocol's method with no body here is the class's, or nobody's, to declare.
        let namespace = match method.hook {
            None if is_category || (self.protocol.is_some() && method.body.is_none()) => {
                Namespace::Category
            }
            None => Namespace::Inherited,
            Some(_) => Namespace::Hook,
        };
        let hash = name_hash(namespace, &name);
        let via = self.interface_trait().map_or(quote!(()), |name| quote!(dyn #name));
        let descriptor =
            method.descriptor(&class.to_token_stream(), &selector, &bit, method.body.is_some());
        parts.items.extend(quote! {
            #cfg
            unsafe impl __rt::Declares<#hash, #signature, #via> for #class {
                const METHOD: __rt::MethodDescriptor = #descriptor;
            }
        });
        parts.list.extend(quote!(#cfg <#class as __rt::Declares<#hash, _, #via>>::METHOD,));

        let check = match method.hook {
            Some(hook) => {
                let (check, modes, result) =
                    (Ident::new(hook.check, method.span()), method.modes(), method.result());
                let types = quote_spanned!(method.span()=> (#modes, #result));
                quote!(__rt::hook_signatures::#check::<#types>())
            }
            None => {
                let expects = match (&method.overrides, calls_super && is_inherited) {
                    (Some(_), _) => quote!(Overrides),
                    (None, true) => quote!(Super),
                    (None, false) => quote!(Nothing),
                };
                // A category replaces the class's own method too.
                let search = search(if is_category { class.to_token_stream() } else { superclass });
                quote_spanned!(method.name.span()=> __rt::check_override(|| #search, #selector, __rt::Expects::#expects))
            }
        };
        parts.items.extend(quote!(#cfg const _: () = #check;));
    }

    fn expand_interface(&self, method: &Method, body: TokenStream, parts: &mut Parts) {
        let Method { attrs, vis, .. } = method;
        let (cfg, interface, lints) = (&attrs.cfg, &attrs.interface, &attrs.lints);
        let signature = method.public_signature(&self.runtime);
        let call = quote!(#[inline] #[track_caller]);
        parts.interface.extend(match (self.interface_trait(), method.hook) {
            // A private method may be reached only by its selector.
            (None, _) => {
                quote!(#cfg #interface #lints #[allow(dead_code)] #call #vis #signature #body)
            }
            (Some(_), Some(_)) => return,
            (Some(_), None) => {
                let bound =
                    method.is_class_method().then(|| quote!(where Self: ::core::marker::Sized));
                parts
                    .declarations
                    .extend(quote!(#cfg #interface #lints #[track_caller] #signature #bound;));
                quote!(#cfg #lints #call #signature #body)
            }
        });
    }

    fn expand_special(&self, special: &Special, parts: &mut Parts) {
        let (class, function, cfg) = (&self.class, &special.function, &special.function.attrs.cfg);
        if special.role == Role::Load {
            parts.items.extend(
                quote!(#cfg __rt::link!(LinkedLoad(<#class as __rt::ClassType>::descriptor));),
            );
        }
        if self.interface_trait().is_none() {
            parts.interface.extend([function.to_token_stream(), special.constant(class)]);
            return;
        }
        // Only `#[load]` gets here. The category's static reaches it through the trait.
        let (attrs, body) = (function.attrs.plain(), &function.body);
        parts
            .declarations
            .extend(quote!(#cfg #[doc(hidden)] fn __load() where Self: ::core::marker::Sized;));
        parts.interface.extend(quote!(#attrs fn __load() #body));
    }

    fn descriptor(&self, list: &TokenStream) -> TokenStream {
        let class = &self.class;
        let kind = match &self.kind {
            Kind::Plain | Kind::Properties => quote!(Plain),
            Kind::Extension => quote!(Extension),
            Kind::Category { name, priority } => {
                let name = syn::ext::IdentExt::unraw(name).to_string();
                quote!(Category { priority: #priority, name: #name })
            }
        };
        let protocol = self
            .protocol
            .iter()
            .map(|path| quote_spanned!(path.span()=> __rt::Protocol::of::<dyn #path>));
        let loads =
            self.specials.iter().filter(|special| special.role == Role::Load).map(|special| {
                let (cfg, name) = (&special.function.attrs.cfg, &special.function.sig.ident);
                match self.interface_trait() {
                    Some(category) => quote!(#cfg <#class as #category>::__load),
                    None => quote!(#cfg <#class>::#name),
                }
            });
        let methods =
            self.methods.iter().chain(self.specials.iter().map(|special| &special.method));
        let learn = learn_types(methods);
        quote! {
            __rt::Block {
                class: <#class as __rt::ClassType>::descriptor,
                kind: __rt::BlockKind::#kind,
                module: ::core::module_path!(),
                line: ::core::line!(),
                methods: &[#list],
                protocols: &[#(#protocol)*],
                loads: &[#(#loads),*],
                learn: #learn,
            }
        }
    }

    /// Ties the block to its class: directly if it is the class's own, and otherwise by the linker.
    /// Returns the item, if any, that must be in the user's scope.
    fn register(&self, descriptor: TokenStream, parts: &mut Parts) -> Option<TokenStream> {
        let span = Span::call_site().located_at(self.class.span());
        let constant = match self.kind {
            Kind::Plain => Ident::new("__one_plain_objc_class_impl", span),
            Kind::Properties => Ident::new("__objrt_properties", span),
            Kind::Extension | Kind::Category { .. } => {
                let (runtime, anonymous) = (&self.runtime, format_ident!("__EXTENSION"));
                let name = self.handle.as_ref().map_or(&anonymous, |(_, name)| name);
                let vis = self.handle.as_ref().map(|(vis, _)| vis);
                let item = quote! {
                    /// Registers the block by hand, where the linker may have dropped it.
                    #[allow(non_upper_case_globals)]
                    #vis static #name: #runtime::Extension = {
                        use #runtime as __rt;
                        __rt::Extension::new(#descriptor)
                    };
                };
                parts.items.extend(quote!(__rt::link!(LinkedExtension(&#name));));
                if self.handle.is_none() {
                    parts.items.extend(item);
                    return None;
                }
                return Some(item);
            }
        };
        parts.hidden.extend(quote_spanned! {span=>
            #[doc(hidden)]
            pub const #constant: __rt::Option<&'static __rt::Block> = __rt::Option::Some(&#descriptor);
        });
        None
    }
}

/// A `fn()` that probes each type that the methods name, once.
pub fn learn_types<'a>(methods: impl Iterator<Item = &'a Method>) -> TokenStream {
    let mut seen = HashSet::new();
    let mut statements = TokenStream::new();
    for method in methods {
        let cfg = &method.attrs.cfg;
        for ty in method.types().filter(|ty| seen.insert((cfg.to_string(), text::of(ty)))) {
            statements.extend(types::learn(&ty).map(|learn| quote!(#cfg #learn)));
        }
    }
    match statements.is_empty() {
        true => quote!(__rt::learn_nothing),
        false => quote!(|| { #statements }),
    }
}
