//! What `Class::instantiate` supplies for a constructor's `impl Trait` parameters.
//!
//! The constructor stays generic for Rust's callers, but a call by name needs one signature.

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{
    FnArg, GenericArgument, PathArguments, Signature, TraitBound, Type, TypeImplTrait,
    TypeParamBound, parse_quote,
};

use crate::syntax::errors::Errors;
use crate::syntax::types;

/// Gives each parameter its concrete type. Returns, for each, the fn if any that makes a value of
/// that type into the constructor's argument.
pub fn lower(sig: &mut Signature, errors: &mut Errors) -> Vec<Option<TokenStream>> {
    let params = sig.inputs.iter_mut().filter_map(|input| match input {
        FnArg::Typed(param) => Some(param),
        FnArg::Receiver(_) => None,
    });
    let lower = |ty: &mut Type| {
        let mut adapter = None;
        if let Some(lowered) = borrowed(ty) {
            (*ty, adapter) = lowered;
        }
        Owned(errors).visit_type_mut(ty);
        adapter
    };
    params.map(|param| &mut *param.ty).map(lower).collect()
}

/// The type and adapter for a whole parameter that is an `impl AsRef<T>` and may borrow.
fn borrowed(ty: &Type) -> Option<(Type, Option<TokenStream>)> {
    let Type::ImplTrait(ty) = types::bare(ty) else { return None };
    let Supply::AsRef(target) = Supply::of(ty)? else { return None };
    let may_borrow = traits(ty).count() == ty.bounds.len();
    // Any further bound is one that a plain reference is more likely to meet.
    let adapter = (ty.bounds.len() == 1).then(|| quote!(__rt::Referred));
    may_borrow.then(|| (parse_quote!(&#target), adapter))
}

/// Replaces each `impl Trait` with an owned type that implements the trait.
struct Owned<'a>(&'a mut Errors);

impl VisitMut for Owned<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::ImplTrait(written) = ty {
            let Some(supply) = Supply::of(written) else {
                let message = "`Class::instantiate` has no type to supply for this; write a \
                               concrete type, `impl Into<T>`, `impl AsRef<T>`, `impl \
                               IntoIterator<Item = T>`, or a closure that a box can hold";
                return self.0.add(written, message);
            };
            *ty = supply.owned();
            return self.visit_type_mut(ty);
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

enum Supply<'a> {
    Into(&'a Type),
    AsRef(&'a Type),
    Items(&'a Type),
    Closure(&'a TraitBound),
}

impl<'a> Supply<'a> {
    fn of(ty: &'a TypeImplTrait) -> Option<Self> {
        let is_marker = |own: &&TraitBound| matches!(&*name(own), "Send" | "Sync" | "Unpin");
        traits(ty).find_map(|bound| {
            let argument = match &bound.path.segments.last()?.arguments {
                PathArguments::AngleBracketed(own) => own.args.first(),
                _ => None,
            };
            match (&*name(bound), argument) {
                ("Into", Some(GenericArgument::Type(ty))) => Some(Self::Into(ty)),
                ("AsRef", Some(GenericArgument::Type(ty))) => Some(Self::AsRef(ty)),
                ("IntoIterator", Some(GenericArgument::AssocType(own))) if own.ident == "Item" => {
                    Some(Self::Items(&own.ty))
                }
                ("Fn" | "FnMut" | "FnOnce", _) => {
                    let is_alone = traits(ty).filter(|own| !is_marker(own)).count() == 1;
                    is_alone.then_some(Self::Closure(bound))
                }
                _ => None,
            }
        })
    }

    fn owned(&self) -> Type {
        match self {
            Self::Into(ty) => Type::clone(ty),
            Self::AsRef(ty) => parse_quote!(<#ty as __rt::ToOwned>::Owned),
            Self::Items(ty) => parse_quote!(__rt::Vec<#ty>),
            // A `Value` holds only what is `Send + Sync`.
            Self::Closure(bound) => {
                parse_quote!(__rt::Box<dyn #bound + ::core::marker::Send + ::core::marker::Sync>)
            }
        }
    }
}

fn traits(ty: &TypeImplTrait) -> impl Iterator<Item = &TraitBound> {
    ty.bounds.iter().filter_map(|bound| match bound {
        TypeParamBound::Trait(bound) => Some(bound),
        _ => None,
    })
}

fn name(bound: &TraitBound) -> String {
    bound.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default()
}
