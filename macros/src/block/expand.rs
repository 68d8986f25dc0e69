//! What an `impl` block expands to.
//!
//! Each method becomes a fn that sends the message, a hidden fn with the user's body, an entry in
//! the block's table, and a check against any ancestor's method of the same name. The compiler's
//! time goes with the number of items and tokens here, so whatever can be inferred is left out.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::AttrStyle;

use super::checks::{check_hook, check_override, find, tree, verdict};
use super::expand_method::{Key, describer};
use super::method::Method;
use super::special::Special;
use super::stand_in::StandIn;
use super::{Block, Kind};
use crate::syntax::attrs::Attrs;
use crate::syntax::checked::{checked, dyn_of};
use crate::syntax::selector::{Namespace, guard_bit, name_hash};
use crate::syntax::text;

/// The expansion so far, by where each part goes.
#[derive(Default)]
pub struct Parts {
    /// The category trait's items.
    declarations: TokenStream,
    /// The fns that callers see.
    interface: TokenStream,
    /// Hidden fns, and their declarations for where they need a trait.
    pub hidden: TokenStream,
    hidden_declarations: TokenStream,
    /// Items beside the `impl`s.
    pub items: TokenStream,
    /// The searches for ancestors' methods, and the constants that judge what they find.
    searches: Vec<TokenStream>,
    checks: TokenStream,
    /// The lists of the table and of its sites.
    selectors: TokenStream,
    names: TokenStream,
    methods: TokenStream,
}

impl Block {
    pub fn expand(&self) -> TokenStream {
        let (runtime, via, class_name) = (&self.runtime, self.via(), text::of(&self.class));
        let mut parts = Parts::default();
        for method in &self.methods {
            self.expand_method(method, &class_name, &via, &mut parts);
        }
        for special in &self.specials {
            self.expand_special(special, &mut parts);
        }
        let handle = self.register(&mut parts);
        let category_trait = self.category_trait(&parts.declarations);
        let (aliases, impls, table) = (self.aliases(), self.impls(&parts), self.table(&parts));
        let Parts { items, searches, checks, .. } = parts;
        let verdict = (!searches.is_empty()).then(|| {
            let verdict = verdict(&tree(&searches.iter().collect::<Vec<_>>()));
            quote!(#[allow(unreachable_code)] const __VERDICT: __rt::Verdict = #verdict;)
        });
        quote! {
            #category_trait
            #handle
            const _: () = {
                use #runtime::{self as __rt, Differs as _, Find as _, Otherwise as _};
                #aliases
                #impls
                #table
                #items
                #verdict
                #checks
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

    /// The type that tells this block's impls of the runtime's traits from another's.
    pub(super) fn via(&self) -> TokenStream {
        match (&self.protocol, &self.kind, &self.handle) {
            (Some(protocol), ..) => dyn_of(protocol),
            (None, Kind::Category { name, .. }, _) => quote!(dyn #name),
            (None, _, Some((_, handle))) => quote!([#handle]),
            (None, _, None) => quote!([__Block]),
        }
    }

    /// Generated code with this span is reported at the block's header.
    pub(super) fn span(&self) -> Span {
        Span::call_site().located_at(self.header.impl_token.span)
    }

    fn is_category(&self) -> bool {
        matches!(self.kind, Kind::Category { .. })
    }

    /// The short names that the rest of the expansion uses.
    fn aliases(&self) -> TokenStream {
        let (class, checked_class, via) =
            (&self.class, checked(&self.class, "IsClass"), self.via());
        let block = (self.protocol.is_none() && self.handle.is_none()).then(|| {
            quote!(
                pub enum __Block {}
            )
        });
        let protocol = self.protocol.iter().map(|path| checked(dyn_of(path), "IsProtocol"));
        // A category replaces the class's own method too.
        let start = match self.is_category() {
            true => quote!(__Class),
            false => quote!(<__Class as __rt::ClassType>::Super),
        };
        quote! {
            #block
            type __Class = #checked_class;
            #(type __Protocol = #protocol;)*

            #[inline(always)]
            fn __search<const __NAME: __rt::U64>()
            -> __rt::Search<#start, __NAME, __rt::Declared<#class, __NAME, #via>> {
                __rt::Search::NEW
            }

            #[inline(always)]
            fn __as_declared(__this: &#class, __bit: __rt::GuardBit) -> __rt::Bool {
                __rt::as_declared(__rt::as_object::<__Class>(__this), __bit)
            }

            #[inline(always)]
            #[track_caller]
            fn __send<const __NAME: __rt::U64, __A: __rt::Args, __R: 'static>(
                __this: &#class,
                __values: __A::Values<'_>,
            ) -> __R {
                __SITES.send::<__NAME, __A, __R>(__rt::as_object::<__Class>(__this), __values)
            }
        }
    }

    /// The user's `impl`, placed so that the compiler's errors about it point there.
    fn impls(&self, parts: &Parts) -> TokenStream {
        let Self { class, header, stand_ins, verbatim, .. } = self;
        let Parts { interface, hidden, hidden_declarations, .. } = parts;
        let (inner_attrs, outer_attrs): (Vec<_>, Vec<_>) =
            header.attrs.iter().partition(|attr| matches!(attr.style, AttrStyle::Inner(_)));
        let (keyword, span) = (syn::Token![impl](self.span()), self.span());
        // A hidden fn has extra parameters, and a result that it cannot choose.
        let allowed = quote! {
            #[cfg_attr(clippy, allow(clippy::too_many_arguments, clippy::unnecessary_wraps))]
        };
        let Some(interface_trait) = self.interface_trait() else {
            let items = quote_spanned! {span=>
                { #(#inner_attrs)* #interface #hidden #(#stand_ins)* #(#verbatim)* }
            };
            // A private method may be reached only by its selector.
            return quote!(#(#outer_attrs)* #[allow(dead_code)] #allowed #keyword #class #items);
        };
        let rest = self.protocol.as_ref().map(|_| quote!(#(#stand_ins)* #(#verbatim)*));
        let adoption = self.protocol.as_ref().map(|_| {
            quote! {
                impl __rt::Adopts<<__Protocol as __rt::IsProtocol>::Marker> for #class {}
            }
        });
        let (items, lints) =
            (quote_spanned!(span=> { #interface #rest }), Attrs::of(&header.attrs).lints);
        // The class may be another crate's, so even the hidden fns need a trait.
        quote! {
            #lints
            #keyword #interface_trait for #class #items
            #adoption
            #allowed
            trait __Hidden { #hidden_declarations }
            #lints
            impl __Hidden for #class { #hidden }
        }
    }

    fn table(&self, Parts { names, methods, selectors, .. }: &Parts) -> TokenStream {
        let (class, via) = (&self.class, self.via());
        let (instance, meta) = (describer(false), describer(true));
        let count = Literal::usize_unsuffixed(self.methods.len());
        quote! {
            impl __rt::Table<#via> for #class {
                const NAMES: &'static [__rt::U64] = &[#names];
                const METHODS: &'static [__rt::MethodDescriptor] = {
                    let (#instance, #meta) = __rt::Describer::<__Class>::BOTH;
                    &[#methods]
                };
            }
            static __SITES: __rt::Sites<#class, #via, #count> = __rt::Sites::new(&[#selectors]);
        }
    }

    fn category_trait(&self, declarations: &TokenStream) -> Option<TokenStream> {
        let (Kind::Category { name, .. }, Some((vis, _)), None) =
            (&self.kind, &self.handle, &self.protocol)
        else {
            return None;
        };
        let attrs = Attrs::of(&self.header.attrs);
        let default_doc =
            format!("The methods that the category `{name}` gives `{}`.", text::of(&self.class));
        let default_doc = (!attrs.has_doc()).then(|| quote!(#[doc = #default_doc]));
        let Attrs { interface, lints, .. } = attrs;
        let stand_ins = self.stand_ins.iter().map(StandIn::provided);
        Some(quote! {
            #default_doc #interface #lints
            #[allow(dead_code)]
            #vis trait #name { #declarations #(#stand_ins)* }
        })
    }

    fn key(&self, method: &Method, class_name: &str, parts: &mut Parts) -> Key {
        let (name, cfg) = (method.plain_name(), &method.attrs.cfg);
        let mut selector = method.selector.to_token_stream();
        if self.protocol.is_some() && method.hook.is_none() {
            let (constant, hash) =
                (format_ident!("__SELECTOR_{name}"), name_hash(Namespace::Inherited, &name));
            let found = verdict(&find(quote!(__rt::Search::<__Protocol, #hash>::NEW)));
            parts.items.extend(quote! {
                #cfg
                #[allow(unreachable_code)]
                const #constant: &__rt::Str = #found.selector_or(#selector);
            });
            selector = constant.into_token_stream();
        }
        // A protocol's method with no body here is the class's, or nobody's, to declare.
        let is_only_adopted = self.protocol.is_some() && method.body.is_none();
        let namespace = match method.hook {
            None if self.is_category() || is_only_adopted => Namespace::Category,
            None => Namespace::Inherited,
            Some(_) => Namespace::Hook,
        };
        Key {
            hash: name_hash(namespace, &name),
            selector,
            bit: guard_bit(class_name, &method.selector),
        }
    }

    fn expand_method(
        &self,
        method: &Method,
        class_name: &str,
        via: &TokenStream,
        parts: &mut Parts,
    ) {
        let (class, cfg, key) =
            (&self.class, &method.attrs.cfg, self.key(method, class_name, parts));
        let (hash, inherited) = (&key.hash, name_hash(Namespace::Inherited, &method.plain_name()));
        let declared_as =
            (hash.to_string() != inherited.to_string()).then(|| quote!(.declared_as::<#hash>()));
        let search = find(quote!(__search::<#inherited>() #declared_as));

        let (mut hidden, calls_super) = method.bodies();
        let is_inherited = method.hook.is_none() && !self.is_category();
        if calls_super {
            hidden.push(method.super_fn(&key.selector, is_inherited.then_some(&search)));
        }
        for function in hidden {
            parts.hidden.extend(function.definition());
            if method.is_in_trait {
                parts.hidden_declarations.extend(function.declaration(cfg));
            }
        }
        let (side, types) = (method.side(), method.message_types());
        self.expand_interface(method, method.typed_call(&key, &types), parts);

        let descriptor = method.descriptor(&key, &types);
        parts
            .items
            .extend(quote!(#cfg impl __rt::Declares<#hash, (#side, #types), #via> for #class {}));
        let selector = &key.selector;
        parts.selectors.extend(quote!(#cfg #selector,));
        parts.names.extend(quote!(#cfg #hash,));
        parts.methods.extend(quote!(#cfg #descriptor,));

        let check = match method.hook {
            Some(hook) => check_hook(method, hook),
            None if is_inherited && !calls_super && method.is_constructor_of(class_name) => return,
            None => {
                let index = parts.searches.len();
                parts.searches.push(search);
                check_override(method, index, &key.selector, calls_super && is_inherited)
            }
        };
        parts.checks.extend(quote!(#cfg const _: () = #check;));
    }

    fn expand_interface(&self, method: &Method, body: TokenStream, parts: &mut Parts) {
        let Method { attrs: Attrs { cfg, interface, lints, .. }, vis, .. } = method;
        let signature = method.public_signature(&self.runtime);
        if !method.is_in_trait {
            parts.interface.extend(
                quote!(#cfg #interface #lints #[inline] #[track_caller] #vis #signature #body),
            );
        } else if method.hook.is_none() {
            let bound = method.is_class_method().then(|| quote!(where Self: ::core::marker::Sized));
            parts
                .declarations
                .extend(quote!(#cfg #interface #lints #[track_caller] #signature #bound;));
            parts.interface.extend(quote!(#cfg #lints #[inline] #[track_caller] #signature #body));
        }
    }

    fn expand_special(&self, special: &Special, parts: &mut Parts) {
        let function = &special.function;
        parts.items.extend(special.registration(&self.class));
        if self.interface_trait().is_none() {
            return function.to_tokens(&mut parts.interface);
        }
        // Only a category's `#[load]` gets here.
        let (cfg, attrs, body) = (&function.attrs.cfg, function.attrs.plain(), &function.body);
        parts.hidden_declarations.extend(quote!(#cfg fn __load();));
        parts.hidden.extend(quote!(#attrs fn __load() #body));
    }
}
