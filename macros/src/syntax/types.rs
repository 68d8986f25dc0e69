//! The types in a signature: how each is passed, and which cannot be in a message.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{GenericArgument, Lifetime, PathArguments, Type, TypeReference};

use super::errors::Errors;
use super::tokens::{Push, generated_at};
use super::{lifetimes, text};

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
    /// Takes a reference off `ty`, if it has no lifetime or one that `is_plain`. Any other
    /// reference is passed as the owned value that it also is.
    pub fn split(ty: &Type, is_plain: impl Fn(&Lifetime) -> bool) -> Self {
        let plain = |ty| borrow(ty).filter(|own| own.lifetime.as_ref().is_none_or(&is_plain));
        let (passing, pointee) = match (plain(ty), generic_argument(ty, "Option").and_then(plain)) {
            (Some(own), _) if own.mutability.is_some() => (Passing::Mutable, &*own.elem),
            (Some(own), _) => (Passing::Shared, &*own.elem),
            (_, Some(own)) if own.mutability.is_none() => (Passing::Optional, &*own.elem),
            _ => (Passing::Owned, ty),
        };
        Self { passing, pointee: bare(pointee).clone() }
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

/// Reports a type that no message can have. `if_opaque` is the message for an `impl Trait`.
pub fn check(ty: &Type, if_opaque: &str, errors: &mut Errors) {
    struct Check<'a>(&'a str, Option<(TokenStream, &'a str)>);

    impl Visit<'_> for Check<'_> {
        fn visit_type(&mut self, ty: &Type) {
            let message = match ty {
                Type::ImplTrait(_) => self.0,
                Type::Never(_) => "a message cannot have the type `!`; write `()`, or leave it out",
                Type::FnPtr(_) => return,
                _ => return visit::visit_type(self, ty),
            };
            self.1.get_or_insert((ty.to_token_stream(), message));
        }

        fn visit_parenthesized_generic_arguments(
            &mut self,
            _: &syn::ParenthesizedGenericArguments,
        ) {
        }

        fn visit_expr(&mut self, _: &syn::Expr) {}
    }

    let mut check = Check(if_opaque, None);
    check.visit_type(ty);
    if let Some((tokens, message)) = check.1 {
        errors.add(tokens, message);
    }
}

/// The message for an `impl Trait` in `imp!` or `msg_send!`.
pub const NO_OPAQUE_TYPES: &str = "a message has concrete types; write the one that the method's `impl Trait` becomes, such as \
     `String` for `impl Into<String>`, or `Box<dyn Trait + '_>` for a result";

pub fn is_primitive(name: &str) -> bool {
    const PRIMITIVES: &[&str] = &[
        "()", "bool", "char", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
        "u64", "u128", "usize", "f32", "f64", "str",
    ];
    PRIMITIVES.contains(&name)
}

/// A statement that probes `ty`, unless it is one of the language's primitives, which the runtime
/// knows anyway. Any other name, even `String` or `Class`, may be a type of the user's. A type with
/// lifetimes is probed as a family instead.
pub fn learn(ty: &Type) -> Option<TokenStream> {
    let is_wanted = !is_primitive(&text::of_type(ty)) && lifetimes::all_in(ty).is_empty();
    let parts = learn_parts(ty);
    is_wanted.then(|| quote_spanned!(generated_at(ty.span())=> __rt::learn!(#ty); #parts))
}

/// The types that are written inside `ty`, if it is spelled as an `Option` or a container of std's.
fn parts(ty: &Type) -> Vec<&Type> {
    const CONTAINERS: &[&str] =
        &["Option", "Result", "Vec", "VecDeque", "HashSet", "BTreeSet", "HashMap", "BTreeMap"];
    let last = match bare(ty) {
        Type::Slice(own) => return vec![&own.elem],
        Type::Array(own) => return vec![&own.elem],
        Type::Tuple(own) => return own.elems.iter().collect(),
        Type::Path(own) => own.path.segments.last(),
        _ => None,
    };
    if let Some(slice @ Type::Slice(_)) = generic_argument(ty, "Box") {
        return parts(slice);
    }
    let last = last.filter(|last| CONTAINERS.iter().any(|name| last.ident == name));
    let Some(PathArguments::AngleBracketed(own)) = last.map(|last| &last.arguments) else {
        return Vec::new();
    };
    let types = own.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    types.take(2).collect()
}

/// Statements that probe the [`parts`] of `ty`, which a `Value` converts one by one.
fn learn_parts(ty: &Type) -> TokenStream {
    let learn = |part: &Type| {
        let nested = (!parts(part).is_empty()).then(|| quote!(@nested));
        let inner = learn_parts(part);
        quote_spanned!(generated_at(part.span())=> __rt::learn_part!(#nested (#part)); #inner)
    };
    parts(ty).into_iter().filter(|part| !is_primitive(&text::of_type(part))).map(learn).collect()
}

pub fn learn_family(family: &TokenStream) -> TokenStream {
    quote!(__rt::learn_family!(#family);)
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
