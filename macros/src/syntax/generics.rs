//! The generics of a class, block or protocol, which most often are empty.
//!
//! A `static`, a free constant and an array's length cannot name a generic parameter. Each fn here
//! that emits one of those gives generic code something else in its place.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, PredicateType, TypeParamBound, WherePredicate, parse_quote};

use super::compiler::assert;
use super::errors::Errors;
use super::text;

/// Prints as the `<..>` of an `impl`.
#[derive(Clone, Default)]
pub struct Generics(syn::Generics);

/// Reports any lifetime parameter of `owner`, which is a class or a protocol.
pub fn refuse_lifetimes(written: &syn::Generics, owner: &str, errors: &mut Errors) {
    if let Some(param) = written.lifetimes().next() {
        let message = format!(
            "a {owner} cannot have a lifetime parameter, because any object can be retained for \
             ever, and a downcast cannot check a lifetime; use owned or `'static` types"
        );
        errors.add(param, message);
    }
}

impl Generics {
    /// Bounds each type parameter by `'static`, which all the types in a message are.
    pub fn new(written: &syn::Generics) -> Self {
        if written.params.is_empty() {
            return Self::default();
        }
        let mut generics = written.clone();
        let syn::Generics { params, where_clause, .. } = &mut generics;
        for param in params {
            let GenericParam::Type(param) = param else { continue };
            // Clippy objects to a parameter that is bounded in two places.
            let mut predicates = where_clause.iter_mut().flat_map(|own| &mut own.predicates);
            let in_clause = predicates.find_map(|predicate| match predicate {
                WherePredicate::Type(own) if param.ident == text::of_type(&own.bounded_ty) => {
                    Some(&mut own.bounds)
                }
                _ => None,
            });
            let bounds = in_clause.unwrap_or(&mut param.bounds);
            if !bounds.iter().any(|bound| matches!(bound, TypeParamBound::Lifetime(_))) {
                bounds.push(parse_quote!('static));
            }
        }
        Self(generics)
    }

    pub fn is_empty(&self) -> bool {
        self.0.params.is_empty()
    }

    pub fn names(&self) -> Vec<&Ident> {
        let names = self.0.params.iter().filter_map(|param| match param {
            GenericParam::Type(own) => Some(&own.ident),
            GenericParam::Const(own) => Some(&own.ident),
            GenericParam::Lifetime(_) => None,
        });
        names.collect()
    }

    /// The `<..>` of a trait, which has the defaults too.
    pub fn with_defaults(&self) -> impl ToTokens {
        &self.0
    }

    /// `<T, N>`.
    pub fn arguments(&self) -> TokenStream {
        self.0.split_for_impl().1.into_token_stream()
    }

    /// The `where` clause.
    pub fn bounds(&self) -> impl ToTokens {
        &self.0.where_clause
    }

    /// What the `where` clause holds, each with a comma after it.
    pub fn predicates(&self) -> TokenStream {
        let predicates = self.0.where_clause.iter().flat_map(|clause| &clause.predicates);
        quote!(#(#predicates,)*)
    }

    /// The `<..>` of an `impl` that has `more` parameters.
    pub fn and(&self, more: TokenStream) -> TokenStream {
        let params = self.0.params.iter().cloned().map(|mut param| {
            match &mut param {
                GenericParam::Type(own) => own.default = None,
                GenericParam::Const(own) => own.default = None,
                GenericParam::Lifetime(_) => {}
            }
            param
        });
        quote!(<#(#params,)* #more>)
    }

    /// The `<..>` of a type that takes any arguments. `bound` follows each type parameter.
    pub fn unbounded(&self, bound: &TokenStream) -> Option<TokenStream> {
        let params = self.0.params.iter().map(|param| match param {
            GenericParam::Type(syn::TypeParam { ident, .. }) => quote!(#ident #bound),
            GenericParam::Const(syn::ConstParam { ident, ty, .. }) => quote!(const #ident: #ty),
            GenericParam::Lifetime(own) => own.to_token_stream(),
        });
        (!self.is_empty()).then(|| quote!(<#(#params),*>))
    }

    pub fn type_names(&self) -> impl Iterator<Item = &Ident> {
        self.0.type_params().map(|param| &param.ident)
    }

    /// Whether `tokens` name a parameter.
    pub fn are_in(&self, tokens: impl ToTokens) -> bool {
        !self.is_empty()
            && tokens.into_token_stream().into_iter().any(|token| match token {
                TokenTree::Ident(word) => word == "Self" || self.names().contains(&&word),
                TokenTree::Group(group) => self.are_in(group.stream()),
                _ => false,
            })
    }

    /// [`assert`] for an array's length. A generic type goes unchecked, so its errors come from
    /// where it is used.
    pub fn assert(&self, ty: impl ToTokens, bound: &str) -> TokenStream {
        if self.are_in(&ty) { quote!(0) } else { assert(ty, bound) }
    }

    /// A type that is `ty`, and is one error if [`Self::assert`] fails.
    pub fn checked(&self, ty: impl ToTokens, bound: &str) -> TokenStream {
        if self.are_in(&ty) { ty.into_token_stream() } else { super::compiler::checked(ty, bound) }
    }

    /// A reference to a permanent `ty` that is made from `selector`. Each instantiation has its own,
    /// which is known by the type `owner` and by `name`.
    pub fn site(
        &self,
        ty: TokenStream,
        (owner, name): (impl ToTokens, &Literal),
        selector: impl ToTokens,
    ) -> TokenStream {
        match self.are_in(quote!(#ty #selector)) {
            true => quote!(<#ty>::of::<#owner, #name>(const { #selector })),
            false => quote!(({ static __SITE: #ty = <#ty>::new(#selector); &__SITE })),
        }
    }

    /// The parameters and bounds in the pieces that the runtime's `class!` and `protocol!` take.
    pub fn pieces(&self) -> Option<TokenStream> {
        let params = self.0.params.iter().map(|param| match param {
            GenericParam::Const(syn::ConstParam { ident, ty, .. }) => quote!(#ident [const #ty]),
            GenericParam::Type(own) => own.ident.to_token_stream(),
            GenericParam::Lifetime(own) => own.to_token_stream(),
        });
        let mut bounds = Vec::new();
        for param in self.0.type_params() {
            bounds.extend(param.bounds.iter().filter_map(|own| piece(None, &param.ident, own)));
        }
        for predicate in self.0.where_clause.iter().flat_map(|clause| &clause.predicates) {
            if let WherePredicate::Type(PredicateType {
                lifetimes, bounded_ty, bounds: own, ..
            }) = predicate
            {
                bounds.extend(
                    own.iter().filter_map(|own| piece(lifetimes.as_ref(), bounded_ty, own)),
                );
            }
        }
        (!self.is_empty()).then(|| quote!([#(#params),*] [#(#bounds),*]))
    }
}

fn piece(
    binder: Option<&syn::BoundLifetimes>,
    ty: impl ToTokens,
    bound: &TypeParamBound,
) -> Option<TokenStream> {
    let (inner, bound) = match bound {
        TypeParamBound::Trait(syn::TraitBound { maybe: Some(_), path, .. }) => {
            (None, quote!([] [] [#path]))
        }
        TypeParamBound::Trait(syn::TraitBound { lifetimes, path, .. }) => {
            (lifetimes.as_ref(), quote!([#path] [] []))
        }
        TypeParamBound::Lifetime(own) => (None, quote!([] [#own] [])),
        _ => return None,
    };
    let late = binder.into_iter().chain(inner).flat_map(|own| &own.lifetimes);
    Some(quote!([#(#late)*] #ty #bound))
}

impl ToTokens for Generics {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.split_for_impl().0.to_tokens(tokens);
    }
}
