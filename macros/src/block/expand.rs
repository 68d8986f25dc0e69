//! What an `impl` block expands to, around its methods.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::AttrStyle;

use super::checks::Checks;
use super::methods::describer;
use super::special::Special;
use super::{Block, Kind};
use crate::method::stand_in::StandIn;
use crate::method::table::Table;
use crate::syntax::attrs::Attrs;
use crate::syntax::compiler::{checked, dyn_of};
use crate::syntax::text;
use crate::syntax::tokens::{Push, generated_at};

/// The expansion so far, by where each part goes.
#[derive(Default)]
pub struct Parts {
    /// The category trait's items.
    pub declarations: TokenStream,
    /// The fns that callers see.
    pub interface: TokenStream,
    /// Hidden fns, and their declarations for where they need a trait.
    pub hidden: TokenStream,
    pub hidden_declarations: TokenStream,
    /// Items beside the `impl`s.
    pub items: TokenStream,
    pub table: Table,
    /// Those of the table's methods, for their sites.
    pub selectors: TokenStream,
    pub checks: Checks,
}

impl Block {
    pub fn expand(&self) -> TokenStream {
        let (runtime, class_name) = (&self.runtime, text::of_type(&self.class));
        let mut parts = Parts { table: Table::new(&self.class, self.via()), ..Parts::default() };
        for method in &self.methods {
            self.expand_method(method, &class_name, &mut parts);
        }
        for special in &self.specials {
            self.expand_special(special, &mut parts);
        }
        let handle = self.register(&mut parts);
        let category_trait = self.category_trait(&parts.declarations);
        let (shorthands, impls, table) =
            (self.shorthands(), self.impls(&parts), self.table(&parts));
        let Parts { items, checks, .. } = parts;
        quote! {
            #category_trait
            #handle
            const _: () = {
                use #runtime::{self as __rt, Differs as _, Find as _, Otherwise as _};
                #shorthands
                #impls
                #table
                #items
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
        generated_at(self.header.impl_token.span)
    }

    pub(super) fn is_category(&self) -> bool {
        matches!(self.kind, Kind::Category { .. })
    }

    /// What each method would otherwise spell out, and the compiler check, for itself.
    fn shorthands(&self) -> TokenStream {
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
            type __Searcher = __rt::ForBlock<#class, #via>;

            #[inline(always)]
            fn __search<const __NAME: __rt::U64>() -> __rt::Search<#start, __NAME> {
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

    fn table(&self, Parts { table, selectors, .. }: &Parts) -> TokenStream {
        let (instance, meta) = (describer(false), describer(true));
        let table =
            table.expand(quote!(let (#instance, #meta) = __rt::Describer::<__Class>::BOTH;));
        let (class, via) = (&self.class, self.via());
        let count = Literal::usize_unsuffixed(self.methods.len());
        quote! {
            #table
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

    fn expand_special(&self, special: &Special, parts: &mut Parts) {
        let function = &special.function;
        parts.items.push(special.registration(&self.class));
        if self.interface_trait().is_none() {
            return function.to_tokens(&mut parts.interface);
        }
        // Only a category's `#[load]` gets here.
        let (cfg, attrs, body) = (&function.attrs.cfg, function.attrs.plain(), &function.body);
        parts.hidden_declarations.push(quote!(#cfg fn __load();));
        parts.hidden.push(quote!(#attrs fn __load() #body));
    }
}
