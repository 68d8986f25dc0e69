//! What an `impl` block expands to, around its methods.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::checks::Checks;
use super::methods::{describer, first_bit_name};
use super::special::Special;
use super::{Block, Kind};
use crate::method::Method;
use crate::method::broken::Broken;
use crate::method::hidden::HiddenFn;
use crate::method::stand_in::StandIn;
use crate::method::table::Table;
use crate::outline::{self, if_plugins};
use crate::syntax::attrs::Attrs;
use crate::syntax::compiler::{checked, dyn_of};
use crate::syntax::selector::hash;
use crate::syntax::text;
use crate::syntax::tokens::{Push, generated, generated_at};

/// The expansion so far, by where each part goes.
#[derive(Default)]
pub struct Parts {
    /// The category trait's items.
    pub declarations: TokenStream,
    /// The fns that callers see.
    pub interface: TokenStream,
    /// Hidden items of the class's own.
    pub hidden: TokenStream,
    /// Hidden fns that need a trait, as it declares them and as the class defines them.
    pub hidden_declarations: TokenStream,
    pub hidden_definitions: TokenStream,
    /// Items beside the `impl`s.
    pub items: TokenStream,
    pub table: Table,
    /// Those of the table's methods, for their sites.
    pub selectors: TokenStream,
    pub checks: Checks,
}

impl Parts {
    pub fn add_hidden(&mut self, function: &HiddenFn, method: &Method) {
        if method.hides_in_trait() {
            self.hidden_declarations.push(function.declaration(&method.attrs.scope()));
            self.hidden_definitions.push(function.definition());
        } else {
            self.hidden.push(function.definition());
        }
    }
}

impl Block {
    pub fn expand(&self) -> TokenStream {
        let (runtime, class_name) = (&self.runtime, text::of_type(&self.class));
        let class_name = class_name.split('<').next().unwrap_or_default();
        let table = Table::new(&self.generics, &self.class, self.via());
        let mut parts = Parts { table, checks: Checks::new(self), ..Parts::default() };
        for index in 0..self.methods.len() {
            self.expand_method(index, class_name, &mut parts);
        }
        for special in &self.specials {
            self.expand_special(special, &mut parts);
        }
        let handle = self.register(&mut parts);
        let category_trait = self.category_trait(&parts.declarations);
        let (shorthands, impls, table) =
            (self.shorthands(), self.impls(&parts), self.table(&parts));
        let (Parts { items, checks, .. }, scope) = (parts, self.attrs.for_mentions());
        let checks = checks.items(self);
        quote! {
            #category_trait
            #handle
            #scope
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

    /// The type that tells this block's impl of `Extends` from another's, outside the block too.
    pub(super) fn identity(&self) -> TokenStream {
        match (&self.protocol, &self.kind, &self.handle) {
            (Some(protocol), ..) => dyn_of(protocol),
            (None, Kind::Category { name, .. }, _) => quote!(dyn #name),
            (None, _, Some((_, handle))) => quote!([#handle]),
            (None, _, None) => quote!([__Block]),
        }
    }

    /// The type that tells this block's methods from another's.
    pub(super) fn via(&self) -> TokenStream {
        match self.protocol.is_some() && !self.is_category() {
            // An override's search finds this type, so it cannot be a protocol that may be private.
            true => quote!(__Block),
            false => self.identity(),
        }
    }

    /// Generated code with this span is reported at the block's header.
    pub(super) fn span(&self) -> Span {
        generated_at(self.header.impl_token.span)
    }

    pub(super) fn is_category(&self) -> bool {
        matches!(self.kind, Kind::Category { .. })
    }

    /// The number of methods, with any that `cfg` leaves out.
    pub fn method_count(&self) -> Literal {
        Literal::usize_unsuffixed(self.methods.len())
    }

    /// The guard bit of the first method. A class's bits follow its superclass's: those of its
    /// accessors, and then those of its plain block.
    fn first_bit(&self) -> TokenStream {
        let (class, count) = (self.this_class(), self.method_count());
        let class = quote!(<#class as __rt::ClassType>);
        match self.kind {
            Kind::Properties => quote!(<#class::Base as __rt::ClassType>::GUARD_BITS),
            // A class that was refused has no bits.
            Kind::Plain => quote!(#class::GUARD_BITS.saturating_sub(#count)),
            Kind::Extension | Kind::Category { .. } => {
                let first = self.methods.first().map_or("", |method| &method.selector);
                let hash = Literal::u64_unsuffixed(hash(&[&text::of_type(&self.class), first]));
                quote!(__rt::hashed_guard_bit(#hash, #count))
            }
        }
    }

    /// What each method would otherwise spell out, and the compiler check, for itself.
    fn shorthands(&self) -> TokenStream {
        let (class, checked_class, via) =
            (&self.class, checked(&self.class, "IsClass"), self.via());
        let protocol = self.protocol.iter().filter(|_| self.generic_protocol().is_none());
        let protocol = protocol.map(|path| checked(dyn_of(path), "IsProtocol"));
        let first_bit =
            self.define(None, &first_bit_name(), quote!(__rt::GuardBit), self.first_bit());
        let common = quote!(pub enum __Block {} #(type __Protocol = #protocol;)* #first_bit);
        if self.is_generic() {
            return common;
        }
        // A category replaces the class's own method too.
        let start = match self.is_category() {
            true => quote!(__Class),
            false => quote!(<__Class as __rt::ClassType>::Super),
        };
        let mention = if_plugins(|| quote!(__rt::mention_class::<__Class>();));
        quote! {
            #common
            type __Class = #checked_class;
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
            fn __send<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm, const __NAME: __rt::U64, __A, __R>(
                __this: &'s #class,
                __values: __rt::Arguments<'m, 's, 'a, 'b, 'c, 'd, __A>,
            ) -> __rt::Output<'s, 'a, 'b, 'c, 'd, __A, __R>
            where
                __A: __rt::MethodTypes<__R>,
                __R: 'static,
            {
                #mention
                __SITES.send::<__NAME, __A, __R>(__rt::as_object::<__Class>(__this), __values)
            }
        }
    }

    /// The user's `impl`, placed so that the compiler's errors about it point there.
    fn impls(&self, parts: &Parts) -> TokenStream {
        let Self { class, generics, stand_ins, broken, verbatim, .. } = self;
        let (arguments, bounds) = (generics.arguments(), generics.bounds());
        let rest = quote!(#(#stand_ins)* #(#broken)* #(#verbatim)*);
        let Parts { interface, hidden, hidden_declarations, hidden_definitions, .. } = parts;
        let (keyword, span) = (syn::Token![impl](self.span()), self.span());
        let own = match self.interface_trait() {
            Some(interface_trait) => {
                let rest = self.protocol.as_ref().map(|_| rest);
                let items = quote_spanned!(span=> { #interface #rest });
                quote!(#keyword #generics #interface_trait for #class #bounds #items)
            }
            None => {
                let Attrs { interface: docs, body: attrs, .. } = &self.attrs;
                let items = quote_spanned!(span=> { #interface #hidden #rest });
                quote!(#docs #attrs #keyword #generics #class #bounds #items)
            }
        };
        if hidden_declarations.is_empty() {
            return own;
        }
        // Clippy questions a trait's signatures, though not those of an `impl` that must follow them.
        // The compiler needs the user's own spans, to report a mistake in a type once.
        quote! {
            #own
            #[cfg_attr(clippy, __rt::generated)]
            trait __Hidden #generics #bounds { #hidden_declarations }
            impl #generics __Hidden #arguments for #class #bounds { #hidden_definitions }
        }
    }

    fn table(&self, Parts { table, selectors, .. }: &Parts) -> TokenStream {
        let (instance, meta) = (describer(false), describer(true));
        let this = self.this_class();
        let table = table.expand(quote!(let (#instance, #meta) = __rt::Describer::<#this>::BOTH;));
        if self.is_generic() {
            return table;
        }
        let (class, via, count) = (&self.class, self.via(), self.method_count());
        let sites = quote!(: __rt::Sites<#class, #via, #count> = __rt::Sites::new(&[#selectors]););
        let signature =
            |own: &Method| format!("{} {} {};", own.attrs.cfg, own.name, own.message_types());
        let sites = outline::sites(class, || self.methods.iter().map(signature).collect(), sites);
        quote!(#table #sites)
    }

    fn category_trait(&self, declarations: &TokenStream) -> Option<TokenStream> {
        let (Kind::Category { name, .. }, Some((vis, _)), None) =
            (&self.kind, &self.handle, &self.protocol)
        else {
            return None;
        };
        let (attrs, name) = (&self.attrs, generated(name));
        let default_doc =
            format!("The methods that the category `{name}` gives `{}`.", text::of(&self.class));
        let default_doc = (!attrs.has_doc()).then(|| quote!(#[doc = #default_doc]));
        let Attrs { interface, lints, .. } = attrs;
        let stand_ins = self.stand_ins.iter().map(StandIn::provided);
        let stand_ins = stand_ins.chain(self.broken.iter().map(Broken::provided));
        Some(quote! {
            #default_doc #interface #lints
            #vis trait #name { #declarations #(#stand_ins)* }
        })
    }

    fn expand_special(&self, special: &Special, parts: &mut Parts) {
        let Special { function, method, .. } = special;
        parts.items.push(special.registration(self));
        match &function.body {
            // Only a category's `#[load]` is in a trait.
            Some(body) if method.is_in_trait => {
                parts.add_hidden(&method.written_fn(format_ident!("__load"), body), method);
            }
            _ => function.to_tokens(&mut parts.interface),
        }
    }
}
