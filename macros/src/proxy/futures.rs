//! The ways in which a trait writes an async method. The proxy's class has an `async fn` for each.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, FnArg, GenericArgument, GenericParam, Lifetime, Pat, ReceiverKind, ReturnType,
    Signature, Token, TraitItemFn, Type, TypeParamBound, WherePredicate, parse_quote,
};

use super::associated::arguments_of;
use super::supertraits::name;
use crate::syntax::lifetimes::all_in;
use crate::syntax::text;
use crate::syntax::tokens::generated;
use crate::syntax::types::{bare, generic_argument};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// `async fn`.
    Native,
    /// `-> impl Future`.
    Opaque,
    /// What `#[async_trait]` makes of an `async fn`.
    Boxed,
}

#[derive(Clone, Copy)]
pub struct Future {
    pub form: Form,
    pub is_send: bool,
}

pub fn is_async_trait(attr: &Attribute) -> bool {
    name(attr.path()) == "async_trait"
}

/// Whether `attr` is that, or the form of `#[trait_variant::make]` that makes no second trait.
pub fn rewrites_async(attr: &Attribute) -> bool {
    is_async_trait(attr)
        || (text::of(attr.path()) == "trait_variant::make" && !text::of(&attr.meta).contains(": "))
}

impl Future {
    /// Rewrites `sig` as an `async fn`, if it is async in any form. `native` is how the trait's own
    /// `async fn`s count.
    pub fn lower(sig: &mut Signature, native: Self) -> Option<Self> {
        if sig.asyncness.is_some() {
            return Some(native);
        }
        let ReturnType::Type(_, result) = &sig.output else { return None };
        let boxed = generic_argument(result, "Pin").and_then(|own| generic_argument(own, "Box"));
        let is_expanded = sig.generics.lifetimes().any(|own| own.lifetime.ident == "async_trait");
        let (form, bounds) = match (bare(result), boxed) {
            (Type::ImplTrait(own), _) if borrows_all(sig, &own.bounds) => {
                (Form::Opaque, &own.bounds)
            }
            (_, Some(Type::TraitObject(own))) if is_expanded => (Form::Boxed, &own.bounds),
            _ => return None,
        };
        let (mut output, mut is_send) = (None, false);
        for bound in bounds {
            let TypeParamBound::Trait(own) = bound else { continue };
            match (name(&own.path).as_str(), arguments_of(&own.path).pop()) {
                ("Future", Some(GenericArgument::AssocType(own))) => output = Some(own.ty),
                ("Send", _) => is_send = true,
                _ => return None,
            }
        }
        let output = output?;
        (sig.asyncness, sig.output) = (Some(Default::default()), parse_quote!(-> #output));
        if form == Form::Boxed {
            Elide.visit_signature_mut(sig);
        }
        Some(Self { form, is_send })
    }

    /// `+ Send`, if the future is.
    pub fn marker(self) -> Option<TokenStream> {
        self.is_send.then(|| quote!(+ ::core::marker::Send))
    }

    /// Turns an `async fn` into a fn that returns `impl Future`.
    pub fn make_opaque(self, sig: &mut Signature) {
        let (output, marker) = (output_of(sig), self.marker());
        sig.asyncness = None;
        sig.output = parse_quote!(-> impl ::core::future::Future<Output = #output> #marker);
    }

    /// The same for the trait's own method, which is the only way to prove that every implementor's
    /// future is `Send`. Implementors can still write `async fn`.
    pub fn restate(self, function: &mut TraitItemFn) {
        let output = output_of(&function.sig);
        self.make_opaque(&mut function.sig);
        let Some(body) = &function.default else { return };
        // An `async fn` moves every argument into its future, and coerces what it returns.
        let mut moves = TokenStream::new();
        for (index, input) in function.sig.inputs.iter_mut().enumerate() {
            let FnArg::Typed(param) = input else { continue };
            let (pattern, moved) = (param.pat.clone(), format_ident!("__arg{index}"));
            let outer = match &*pattern {
                Pat::Ident(own) => generated(&own.ident),
                _ => moved.clone(),
            };
            *param.pat = parse_quote!(#outer);
            moves.extend(quote!(let #moved = #outer; let #pattern = { #moved };));
        }
        let typed = (!text::mentions(&output, "impl")).then(|| {
            quote!(if let ::core::option::Option::Some(__result) = ::core::option::Option::None::<#output> { return __result; })
        });
        let statements = &body.stmts;
        function.default = Some(parse_quote!({ async move { #typed #moves #(#statements)* } }));
    }
}

fn output_of(sig: &Signature) -> Type {
    match &sig.output {
        ReturnType::Type(_, ty) => (**ty).clone(),
        ReturnType::Default => parse_quote!(()),
    }
}

/// Whether an `impl Future` with these bounds may borrow the receiver and every argument, as the
/// future of an `async fn` does.
fn borrows_all(sig: &Signature, bounds: &Punctuated<TypeParamBound, Token![+]>) -> bool {
    let receiver = match sig.receiver().map(|own| &own.kind) {
        Some(ReceiverKind::Reference(_, Some(named), _)) => named.ident.to_string(),
        _ => "_".to_owned(),
    };
    let mut lent = sig.inputs.iter().flat_map(|input| match input {
        FnArg::Typed(param) => all_in(&param.ty),
        FnArg::Receiver(_) => Vec::new(),
    });
    let all_share = lent.all(|own| own.ident == receiver && receiver != "_");
    bounds.iter().all(|bound| match bound {
        TypeParamBound::Trait(_) => true,
        TypeParamBound::Lifetime(own) => own.ident == receiver && all_share,
        _ => false,
    })
}

/// Takes out the lifetimes that `#[async_trait]` has put in.
struct Elide;

fn is_added(lifetime: &Lifetime) -> bool {
    let name = lifetime.ident.to_string();
    name == "async_trait" || name.strip_prefix("life").is_some_and(|n| n.parse::<u8>().is_ok())
}

fn without_added(bounds: &mut Punctuated<TypeParamBound, Token![+]>) {
    let is_kept = |own: &_| !matches!(own, TypeParamBound::Lifetime(own) if is_added(own));
    *bounds = std::mem::take(bounds).into_iter().filter(is_kept).collect();
}

impl VisitMut for Elide {
    fn visit_generics_mut(&mut self, generics: &mut syn::Generics) {
        let is_kept =
            |own: &_| !matches!(own, GenericParam::Lifetime(own) if is_added(&own.lifetime));
        generics.params =
            std::mem::take(&mut generics.params).into_iter().filter(is_kept).collect();
        let Some(clause) = &mut generics.where_clause else { return };
        let keep = |mut predicate| {
            let is_kept = match &mut predicate {
                WherePredicate::Lifetime(own) => !own.bounds.iter().any(is_added),
                WherePredicate::Type(own) => {
                    without_added(&mut own.bounds);
                    !own.bounds.is_empty()
                }
                _ => true,
            };
            is_kept.then_some(predicate)
        };
        clause.predicates =
            std::mem::take(&mut clause.predicates).into_iter().filter_map(keep).collect();
    }

    fn visit_receiver_mut(&mut self, receiver: &mut syn::Receiver) {
        match &mut receiver.kind {
            ReceiverKind::Reference(_, lifetime, _) => _ = lifetime.take_if(|own| is_added(own)),
            _ => visit_mut::visit_receiver_mut(self, receiver),
        }
    }

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime.take_if(|own| is_added(own));
        visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_type_impl_trait_mut(&mut self, ty: &mut syn::TypeImplTrait) {
        without_added(&mut ty.bounds);
        visit_mut::visit_type_impl_trait_mut(self, ty);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if is_added(lifetime) {
            *lifetime = Lifetime::new("'_", Span::call_site());
        }
    }
}
