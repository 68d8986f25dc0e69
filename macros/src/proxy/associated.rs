//! Associated types, which become parameters of the proxy.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    AngleBracketedGenericArguments, GenericArgument, Path, PathArguments, TraitItem, Type,
    WherePredicate, parse_quote,
};

use crate::syntax::errors::Errors;
use crate::syntax::text;

/// The type that each `Self::Name` stands for. As a visitor, it writes that type in its place.
#[derive(Default)]
pub struct Associated(HashMap<Ident, Type>);

/// A trait's path, in the forms that an expansion needs.
pub struct Resolved {
    /// With no associated types, as an `impl` has it.
    pub path: Path,
    /// With all of them.
    pub bound: Path,
    /// Their definitions in that `impl`.
    pub items: TokenStream,
}

impl Associated {
    /// Adds a parameter to `generics` for each associated type in `items` that is not fixed, as
    /// `Iterator<Item = u8>` and `type Item = u8;` fix theirs.
    pub fn resolve(
        &mut self,
        written: &Path,
        items: &[TraitItem],
        generics: &mut syn::Generics,
        errors: &mut Errors,
    ) -> Resolved {
        let (mut arguments, mut types) = (Vec::new(), Vec::new());
        for argument in arguments_of(written) {
            match argument {
                GenericArgument::AssocType(own) => types.push((own.ident, own.ty)),
                GenericArgument::Constraint(_) => {}
                other => arguments.push(other),
            }
        }
        for item in items {
            let TraitItem::Type(own) = item else { continue };
            if !own.generics.params.is_empty()
                || own.attrs.iter().any(|own| own.path().is_ident("cfg"))
            {
                let message = "an associated type becomes a parameter of the proxy, so it cannot be \
                               generic or conditional; use a plain associated type, or a `Box<dyn ..>`";
                errors.add(&own.ident, message);
                types.push((own.ident.clone(), parse_quote!(())));
            } else if let Some((_, fixed)) = &own.default {
                types.push((own.ident.clone(), fixed.clone()));
            } else if types.iter().all(|(fixed, _)| *fixed != own.ident) {
                // Under the type's own name, `type Error: Error` would hide its bound.
                let (param, bounds) = (format_ident!("Self{}", own.ident), &own.bounds);
                generics.params.push(parse_quote!(#param: #bounds));
                let predicates = own.generics.where_clause.iter().flat_map(|own| &own.predicates);
                generics.make_where_clause().predicates.extend(predicates.cloned());
                types.push((own.ident.clone(), parse_quote!(#param)));
            }
        }
        types.iter_mut().for_each(|(_, ty)| self.visit_type_mut(ty));
        arguments.iter_mut().for_each(|argument| self.visit_generic_argument_mut(argument));
        self.0.extend(types.iter().cloned());
        let bindings = types.iter().map(|(name, ty)| parse_quote!(#name = #ty));
        Resolved {
            path: with_arguments(written, arguments.clone()),
            bound: with_arguments(written, arguments.into_iter().chain(bindings).collect()),
            items: types.iter().map(|(name, ty)| quote!(type #name = #ty;)).collect(),
        }
    }

    /// Makes the trait's generics fit for a struct, where there is no `Self`.
    pub fn settle(&mut self, generics: &mut syn::Generics, errors: &mut Errors) {
        self.visit_generics_mut(generics);
        // A default must come last, and so cannot stay before an associated type's parameter.
        let has_types = !self.0.is_empty();
        for param in generics.type_params_mut() {
            param.default.take_if(|(_, ty)| has_types || text::mentions(ty, "Self"));
        }
        generics.const_params_mut().for_each(|param| _ = param.default.take_if(|_| has_types));
        let predicates = generics.where_clause.iter().flat_map(|own| &own.predicates);
        let bounds = generics.params.iter().map(|own| quote!(#own));
        for bound in bounds.chain(predicates.map(|own: &WherePredicate| quote!(#own))) {
            if text::mentions(&Type::Verbatim(bound.clone()), "Self") {
                let message = "the proxy's parameters cannot be bounded by `Self`, which is one type \
                               for the proxy and another for the implementor; name a concrete type";
                errors.add(bound, message);
            }
        }
    }
}

impl VisitMut for Associated {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        let Type::Path(own) = ty else { return };
        let segments = &own.path.segments;
        let position = match &own.qself {
            Some(qself) if text::of_type(&qself.ty) == "Self" => qself.position,
            None if segments.first().is_some_and(|first| first.ident == "Self") => 1,
            _ => return,
        };
        let mut rest = segments.iter().skip(position);
        if let Some(known) = rest.next().and_then(|name| self.0.get(&name.ident)) {
            *ty = parse_quote!(#known #(::#rest)*);
        }
    }
}

pub fn arguments_of(path: &Path) -> Vec<GenericArgument> {
    match path.segments.last().map(|last| &last.arguments) {
        Some(PathArguments::AngleBracketed(own)) => own.args.iter().cloned().collect(),
        _ => Vec::new(),
    }
}

fn with_arguments(path: &Path, arguments: Vec<GenericArgument>) -> Path {
    let (mut path, list): (_, AngleBracketedGenericArguments) =
        (path.clone(), parse_quote!(<#(#arguments),*>));
    if let Some(last) = path.segments.last_mut() {
        last.arguments = match arguments.is_empty() {
            true => PathArguments::None,
            false => PathArguments::AngleBracketed(list),
        };
    }
    path
}
