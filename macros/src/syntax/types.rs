//! The types in a signature: how each is passed, and which cannot be in a message.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericArgument, Lifetime, PathArguments, Type, TypeParamBound, TypeReference, parse_quote,
};

use super::errors::Errors;
use super::text;
use super::tokens::{Push, generated_at};

const MAX_ARGS: usize = 12;

/// Reports the first argument that is one too many. `owner` is what they are the arguments of.
pub fn check_count(args: impl IntoIterator<Item: ToTokens>, owner: &str, errors: &mut Errors) {
    if let Some(surplus) = args.into_iter().nth(MAX_ARGS) {
        let message =
            format!("a {owner} takes at most {MAX_ARGS} arguments; gather some in a struct");
        errors.add(surplus, message);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Owned,
    Shared,
    Mutable,
    Optional,
}

#[derive(Clone)]
pub struct Mode {
    pub passing: Passing,
    pub pointee: Type,
}

impl Mode {
    pub fn of(ty: &Type, errors: &mut Errors) -> Self {
        let (passing, pointee) = match (borrow(ty), generic_argument(ty, "Option").and_then(borrow))
        {
            (Some(own), _) if own.mutability.is_some() => (Passing::Mutable, &*own.elem),
            (Some(own), _) => (Passing::Shared, &*own.elem),
            (_, Some(own)) if own.mutability.is_none() => (Passing::Optional, &*own.elem),
            _ => (Passing::Owned, ty),
        };
        check_static(
            pointee,
            "an argument can borrow only as `&T`, `&mut T` or `Option<&T>`, with `T: 'static`; \
             pass an owned value here",
            errors,
        );
        let pointee = bare(pointee).clone();
        Self { passing, pointee }
    }
}

/// Expects the runtime's hidden module to be in scope as `__rt`.
impl ToTokens for Mode {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let pointee = &self.pointee;
        tokens.push(match self.passing {
            Passing::Owned => quote!(__rt::Own<#pointee>),
            Passing::Shared => quote!(__rt::Ref<#pointee>),
            Passing::Mutable => quote!(__rt::Mut<#pointee>),
            Passing::Optional => quote!(__rt::Opt<#pointee>),
        });
    }
}

/// The type inside any parentheses, or the invisible group that `macro_rules!` puts around it.
pub fn bare(mut ty: &Type) -> &Type {
    loop {
        ty = match ty {
            Type::Group(group) => &group.elem,
            Type::Paren(paren) => &paren.elem,
            ty => return ty,
        }
    }
}

/// `-> result`, unless that is `()`.
pub fn arrow(result: &Type) -> Option<TokenStream> {
    let is_unit = matches!(result, Type::Tuple(tuple) if tuple.elems.is_empty());
    (!is_unit).then(|| quote!(-> #result))
}

/// A reference that is not `'static`. A `&'static T` is passed as the owned value that it is.
pub fn borrow(ty: &Type) -> Option<&TypeReference> {
    match bare(ty) {
        Type::Reference(own) if !own.lifetime.as_ref().is_some_and(is_static) => Some(own),
        _ => None,
    }
}

fn is_static(lifetime: &Lifetime) -> bool {
    lifetime.ident == "static"
}

/// Makes a parameter's `&dyn Trait` a `&(dyn Trait + 'static)`. Rust would give the object the
/// borrow's lifetime, but what an argument points to must be `'static`.
pub fn bound_borrowed_dyn(ty: &mut Type) {
    struct Bound;

    impl VisitMut for Bound {
        fn visit_type_reference_mut(&mut self, reference: &mut TypeReference) {
            let is_lifetime = |bound: &_| matches!(bound, TypeParamBound::Lifetime(_));
            if let Type::TraitObject(object) = bare(&reference.elem)
                && !object.bounds.iter().any(is_lifetime)
            {
                *reference.elem = parse_quote!((#object + 'static));
            }
        }

        // The `&dyn` in `Fn(&dyn Trait)` or `fn(&dyn Trait)` is not this message's borrow.
        fn visit_type_mut(&mut self, ty: &mut Type) {
            if borrow(ty).or_else(|| generic_argument(ty, "Option").and_then(borrow)).is_some() {
                visit_mut::visit_type_mut(self, ty);
            }
        }
    }

    Bound.visit_type_mut(ty);
}

/// The `T` of a type that is spelled `name<T>`.
pub fn generic_argument<'a>(ty: &'a Type, name: &str) -> Option<&'a Type> {
    let Type::Path(path) = bare(ty) else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == name)?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first() {
        Some(GenericArgument::Type(ty)) if arguments.args.len() == 1 => Some(ty),
        _ => None,
    }
}

pub fn check_result(ty: &Type, errors: &mut Errors) {
    let advice = match borrow(ty).map(|own| text::of(&own.elem)) {
        Some(pointee) if pointee == "str" => "return a `String`",
        Some(pointee) if pointee.starts_with('[') => "return a `Vec`",
        _ => "return an owned value, or an `Id` for an object",
    };
    let message = format!(
        "a method's result cannot borrow, because a hook or forwarder may supply it; {advice}"
    );
    check_static(ty, &message, errors);
}

fn check_static(ty: &Type, if_borrowed: &str, errors: &mut Errors) {
    struct Check<'a> {
        if_borrowed: &'a str,
        problem: Option<(TokenStream, &'a str)>,
    }

    impl Visit<'_> for Check<'_> {
        fn visit_type(&mut self, ty: &Type) {
            let message = match ty {
                Type::Reference(_) if borrow(ty).is_some() => self.if_borrowed,
                Type::ImplTrait(_) => {
                    "`impl Trait` makes a method generic, and a message has one signature; write \
                     a concrete type, or `Box<dyn Trait>`"
                }
                Type::Never(_) => "a message cannot have the type `!`; write `()`, or leave it out",
                // These bind their own lifetimes.
                Type::FnPtr(_) => return,
                _ => return visit::visit_type(self, ty),
            };
            self.problem.get_or_insert((ty.to_token_stream(), message));
        }

        fn visit_trait_bound(&mut self, bound: &syn::TraitBound) {
            let is_sugar =
                |last: &syn::PathSegment| matches!(last.arguments, PathArguments::Parenthesized(_));
            if bound.lifetimes.is_none() && !bound.path.segments.last().is_some_and(is_sugar) {
                visit::visit_trait_bound(self, bound);
            }
        }

        fn visit_lifetime(&mut self, lifetime: &Lifetime) {
            if !is_static(lifetime) {
                self.problem.get_or_insert((lifetime.to_token_stream(), self.if_borrowed));
            }
        }

        fn visit_expr(&mut self, _: &syn::Expr) {}
    }

    let mut check = Check { if_borrowed, problem: None };
    check.visit_type(ty);
    if let Some((tokens, message)) = check.problem {
        errors.add(tokens, message);
    }
}

/// A statement that probes `ty`, unless it is one of the language's primitives, which the runtime
/// knows anyway. Any other name, even `String` or `Class`, may be a type of the user's.
pub fn learn(ty: &Type) -> Option<TokenStream> {
    const PRIMITIVES: &[&str] = &[
        "()", "bool", "char", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
        "u64", "u128", "usize", "f32", "f64", "str",
    ];
    let is_known = PRIMITIVES.contains(&text::of_type(ty).as_str());
    (!is_known).then(|| quote_spanned!(generated_at(ty.span())=> __rt::learn!(#ty);))
}

/// Adds the function that C calls to `code`, a descriptor or an `Imp`, whose `types` are these.
pub fn with_c_thunk(code: TokenStream, types: impl FnOnce() -> TokenStream) -> TokenStream {
    // Only a program with the C interface pays for them. The snapshot is of one without.
    if cfg!(any(not(feature = "c-api"), test)) {
        return code;
    }
    let types = types();
    quote!({
        use __rt::NoThunk as _;
        __rt::with_c_thunk!([#types] #code)
    })
}
