//! With the feature `plugins`: constants that say how this compilation sees each declaration, which
//! the loader compares with what the running program saw.

use std::collections::HashSet;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::VisitMut;
use syn::{GenericArgument, Lifetime, Type};

use crate::syntax::generics::Generics;
use crate::syntax::selector::hash;
use crate::syntax::tokens::is_word;

const IS_ON: bool = cfg!(all(feature = "plugins", not(test)));

/// What `make` gives, or nothing without the feature.
pub fn if_plugins(make: impl FnOnce() -> TokenStream) -> TokenStream {
    if IS_ON { make() } else { TokenStream::new() }
}

/// A field or a method: its name, the types that are written inside `ty`, and then `ty`.
pub fn member(name: &str, ty: TokenStream, generics: &Generics) -> TokenStream {
    let mut parts = Parts { generics, seen: HashSet::from([ty.to_string()]), found: Vec::new() };
    if let Ok(ty) = syn::parse2(ty.clone()) {
        parts.visit_type(&ty);
    }
    let parts = parts.found;
    quote!(__rt::Member { name: #name, types: &[#(__rt::outline!(#parts),)* __rt::outline!(#ty)] })
}

/// The impl that gives the `Members` of a class or protocol, and its entry for the linker.
pub fn declaration(ty: impl ToTokens, generics: &Generics, members: TokenStream) -> TokenStream {
    let link =
        generics.is_empty().then(|| quote!(__rt::link!(LinkedOutline(__rt::outline!(#ty)));));
    let outlined = outlined(ty, generics, members);
    quote!(#outlined #link)
}

/// That impl alone, for a type that the loader reaches through a declaration.
pub fn outlined(ty: impl ToTokens, generics: &Generics, members: TokenStream) -> TokenStream {
    let bounds = generics.bounds();
    // Each crate compiles its own copy of an inline fn, from what it was told of the declaration.
    quote! {
        use __rt::Unoutlined as _;

        impl #generics __rt::Outlined for #ty #bounds {
            #[inline]
            fn members() -> &'static __rt::Members {
                &const { #members }
            }
        }
    }
}

/// The definition of a block's `__SITES`. A typed call is inlined with its method's place among them,
/// so their symbol changes with the `methods`, and a plugin that saw other methods does not link.
pub fn sites(class: &Type, methods: impl FnOnce() -> String, rest: TokenStream) -> TokenStream {
    if !IS_ON {
        return quote!(static __SITES #rest);
    }
    let class = crate::syntax::text::of_type(class);
    let class = class.replace(|letter| !unicode_ident::is_xid_continue(letter), "_");
    let name = format_ident!("__METHODS_OF_{}_{:016X}", class, hash(&[&methods()]));
    quote!(static #name #rest use #name as __SITES;)
}

/// Collects the named types and trait objects inside a type, innermost first.
struct Parts<'a> {
    generics: &'a Generics,
    seen: HashSet<String>,
    found: Vec<Type>,
}

impl Visit<'_> for Parts<'_> {
    fn visit_type(&mut self, ty: &Type) {
        visit::visit_type(self, ty);
        let is_named = match ty {
            Type::Path(own) => own.path.segments.first().is_some_and(|first| first.ident != "__rt"),
            ty => matches!(ty, Type::TraitObject(_)),
        };
        if is_named && !has_binder(ty.to_token_stream()) {
            let mut ty = ty.clone();
            AllStatic.visit_type_mut(&mut ty);
            if self.seen.insert(ty.to_token_stream().to_string()) {
                self.found.push(ty);
            }
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let takes_types = path.segments.first().is_some_and(|first| first.ident == "__rt");
        for segment in &path.segments {
            let syn::PathArguments::AngleBracketed(own) = &segment.arguments else {
                self.visit_path_arguments(&segment.arguments);
                continue;
            };
            for argument in &own.args {
                if takes_types || !self.may_be_constant(argument) {
                    self.visit_generic_argument(argument);
                }
            }
        }
    }

    // A type in an array's length or a const argument is no part of the value.
    fn visit_expr(&mut self, _: &syn::Expr) {}
}

impl Parts<'_> {
    /// In `Buffer<SIZE>`, only its capitals say that the argument is no type.
    fn may_be_constant(&self, argument: &GenericArgument) -> bool {
        let GenericArgument::Type(ty) = argument else { return false };
        syn::parse2::<Ident>(ty.to_token_stream()).is_ok_and(|name| {
            let is_parameter = self.generics.names().contains(&&name);
            let looks_constant = is_parameter || !name.to_string().contains(char::is_lowercase);
            looks_constant && !self.generics.type_names().any(|own| *own == name)
        })
    }
}

fn has_binder(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_binder(group.stream()),
        token => is_word(&token, ["for"]),
    })
}

struct AllStatic;

impl VisitMut for AllStatic {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        *lifetime = Lifetime::new("'static", Span::call_site());
    }
}
