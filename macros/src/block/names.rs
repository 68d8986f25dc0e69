//! How a block's expansion names its class, its protocol and its constants.
//!
//! Most blocks declare a shorthand for each. A generic block cannot, because a free item has no
//! access to the block's parameters, so it reaches them all through `Self`.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::Block;
use crate::syntax::compiler::dyn_of;

impl Block {
    pub(super) fn is_generic(&self) -> bool {
        !self.generics.is_empty()
    }

    /// The header of an impl of `name` for the class.
    pub(super) fn implement(&self, name: TokenStream) -> TokenStream {
        let (class, generics, bounds) = (&self.class, &self.generics, self.generics.bounds());
        quote_spanned!(self.span()=> impl #generics #name for #class #bounds)
    }

    /// The class, inside any impl for it.
    pub(super) fn this_class(&self) -> Ident {
        self.this_class_at(Span::call_site())
    }

    pub(super) fn this_class_at(&self, span: Span) -> Ident {
        Ident::new(if self.is_generic() { "Self" } else { "__Class" }, span)
    }

    /// The `dyn` of the block's protocol, if that has no shorthand.
    pub(super) fn generic_protocol(&self) -> Option<TokenStream> {
        self.protocol.as_ref().filter(|path| self.generics.are_in(path)).map(dyn_of)
    }

    pub(super) fn this_protocol(&self) -> TokenStream {
        self.generic_protocol().unwrap_or_else(|| quote!(__Protocol))
    }

    /// The type on whose behalf the block's searches run.
    pub(super) fn searcher(&self) -> TokenStream {
        if !self.is_generic() {
            return quote!(__Searcher);
        }
        let via = self.via();
        quote!(__rt::ForBlock<Self, #via>)
    }

    /// A `Search` for the method `name` among the class's ancestors.
    pub(super) fn search(&self, name: &Literal) -> TokenStream {
        match self.is_generic() {
            true => quote!(__rt::Search::<<Self as __rt::ClassType>::Super, #name>::NEW),
            false => quote!(__search::<#name>()),
        }
    }

    /// The items that define a constant.
    pub(super) fn define(
        &self,
        cfg: Option<&TokenStream>,
        name: &Ident,
        ty: TokenStream,
        value: impl ToTokens,
    ) -> TokenStream {
        if !self.is_generic() {
            return quote!(#cfg const #name: #ty = #value;);
        }
        let head = self.implement(quote!(#name));
        quote!(#cfg trait #name { const VALUE: #ty; } #cfg #head { const VALUE: #ty = #value; })
    }

    /// The value of a constant that [`Self::define`] has defined.
    pub(super) fn constant(&self, name: &Ident) -> TokenStream {
        if self.is_generic() { quote!(<Self as #name>::VALUE) } else { quote!(#name) }
    }
}
