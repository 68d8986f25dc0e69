//! `impl Trait`. A message has one signature, so the typed call turns each such argument into a
//! concrete type, and the method's code boxes such a result.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Lifetime, Type, TypeImplTrait, TypeParamBound, parse_quote};

use crate::syntax::errors::Errors;
use crate::syntax::types::{self, bare};

/// The traits that the concrete type of an `impl Trait` argument is known to implement.
pub const FORWARDED: [&str; 10] = [
    "Into",
    "AsRef",
    "IntoIterator",
    "Iterator",
    "Fn",
    "FnMut",
    "FnOnce",
    "Future",
    "Display",
    "Debug",
];

/// An argument that is written with `impl Trait`.
#[derive(Clone)]
pub struct Lowered {
    /// The type as it was written, which callers see.
    pub written: Type,
    conversion: Conversion,
    /// Whether the concrete type implements the traits, so that the body can stay generic.
    pub body_is_generic: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Conversion {
    Into,
    AsRef,
    Iterator {
        is_boxed: bool,
    },
    Shared,
    Mutable,
    Boxed,
    /// An `AsRef` that outlives the call.
    BoxedAsRef,
    Pinned,
    /// `&impl Trait` is `&dyn Trait` already.
    Coerced,
}

/// The bounds of an `impl Trait`, apart.
struct Bounds<'a> {
    first: &'a syn::TraitBound,
    /// Further traits, such as `Send`.
    markers: Vec<&'a syn::TraitBound>,
    lifetime: Option<Lifetime>,
}

impl<'a> Bounds<'a> {
    fn of(ty: &'a TypeImplTrait) -> Option<Self> {
        let (mut traits, mut lifetime) = (Vec::new(), None);
        for bound in &ty.bounds {
            match bound {
                TypeParamBound::Trait(own) if own.maybe.is_none() => traits.push(own),
                TypeParamBound::Lifetime(own) => lifetime = Some(own.clone()),
                TypeParamBound::PreciseCapture(capture) => {
                    let first = capture.params.iter().find_map(|param| match param {
                        syn::CapturedParam::Lifetime(own) => Some(own.clone()),
                        _ => None,
                    });
                    lifetime = lifetime.or(first).or_else(|| Some(parse_quote!('static)));
                }
                _ => {}
            }
        }
        traits.sort_by_key(|own| is_auto(own));
        let first = *traits.first()?;
        Some(Self { first, markers: traits.split_off(1), lifetime })
    }

    fn object(&self, first: TokenStream, otherwise: &Lifetime) -> TokenStream {
        let (markers, lifetime) = (&self.markers, self.lifetime.as_ref().unwrap_or(otherwise));
        quote!(dyn #first #(+ #markers)* + #lifetime)
    }

    fn arguments(&self) -> Option<&syn::PathArguments> {
        self.first.path.segments.last().map(|last| &last.arguments)
    }

    /// An `impl IntoIterator` whose iterator has the markers too, since that is what gets boxed.
    fn on_iterator(&self) -> Option<Type> {
        let (mut first, markers) = (self.first.clone(), &self.markers);
        let last = first.path.segments.last_mut()?;
        (last.ident == "IntoIterator" && !markers.is_empty()).then_some(())?;
        let syn::PathArguments::AngleBracketed(own) = &mut last.arguments else { return None };
        own.args.push(parse_quote!(IntoIter: #(#markers)+*));
        let lifetime = self.lifetime.iter();
        Some(parse_quote!(impl #first #(+ #markers)* #(+ #lifetime)*))
    }

    /// The `T` of `Into<T>`.
    fn target(&self) -> Option<Type> {
        let path = &self.first.path;
        types::generic_argument(&parse_quote!(#path), &name(self.first)).cloned()
    }
}

fn name(bound: &syn::TraitBound) -> String {
    bound.path.segments.last().map_or_else(String::new, |last| last.ident.to_string())
}

fn is_auto(bound: &syn::TraitBound) -> bool {
    ["Send", "Sync", "Unpin", "UnwindSafe", "RefUnwindSafe"].contains(&name(bound).as_str())
}

impl Lowered {
    /// Lowers `ty` in place, if it is `impl Trait` or a reference to one. If the method's result may
    /// keep the argument, that needs a box which lives for the lifetime `kept`.
    pub fn of(ty: &mut Type, kept: Option<&Lifetime>) -> Option<Self> {
        let written = ty.clone();
        if let Type::Reference(mut reference) = bare(&written).clone() {
            let Type::ImplTrait(pointee) = bare(&reference.elem) else { return None };
            let Bounds { first, markers, .. } = Bounds::of(pointee)?;
            *reference.elem = match markers.is_empty() {
                true => parse_quote!(dyn #first),
                false => parse_quote!((dyn #first #(+ #markers)*)),
            };
            *ty = Type::Reference(reference);
            return Some(Self { written, conversion: Conversion::Coerced, body_is_generic: false });
        }
        let Type::ImplTrait(bounds) = bare(&written) else { return None };
        let bounds = Bounds::of(bounds)?;
        let (first, name) = (bounds.first, name(bounds.first));
        let is_boxed = !bounds.markers.is_empty() || bounds.lifetime.is_some() || kept.is_some();
        let conversion = match name.as_str() {
            "Into" => Conversion::Into,
            "AsRef" if kept.is_none() && bounds.lifetime.is_none() => Conversion::AsRef,
            "IntoIterator" => Conversion::Iterator { is_boxed },
            "Future" => Conversion::Pinned,
            _ if is_boxed || name == "FnOnce" => Conversion::Boxed,
            "Fn" | "Display" | "Debug" => Conversion::Shared,
            _ => Conversion::Mutable,
        };
        let object = match conversion {
            Conversion::Iterator { .. } => {
                let item = bounds.arguments();
                quote!(::core::iter::Iterator #item)
            }
            _ => quote!(#first),
        };
        *ty = match conversion {
            Conversion::Into => bounds.target()?,
            Conversion::AsRef => {
                let target = bounds.target()?;
                parse_quote!(&#target)
            }
            Conversion::Shared => parse_quote!(&dyn #object),
            Conversion::Mutable | Conversion::Iterator { is_boxed: false } => {
                parse_quote!(&mut dyn #object)
            }
            _ => {
                let object = bounds.object(object, kept.unwrap_or(&parse_quote!('_)));
                match conversion {
                    Conversion::Pinned => {
                        parse_quote!(::core::pin::Pin<::std::boxed::Box<#object>>)
                    }
                    _ => parse_quote!(::std::boxed::Box<#object>),
                }
            }
        };
        let body_is_generic = FORWARDED.contains(&name.as_str());
        let conversion = match (conversion, name == "AsRef") {
            (Conversion::Boxed, true) => Conversion::BoxedAsRef,
            (conversion, _) => conversion,
        };
        let written = bounds.on_iterator().unwrap_or(written);
        Some(Self { written, conversion, body_is_generic })
    }

    /// Statements that turn the caller's argument `value` into the concrete type `ty`.
    pub fn lower(&self, value: &Ident, ty: &Type) -> TokenStream {
        let iterator = quote!(::core::iter::IntoIterator::into_iter(#value));
        let lowered = match self.conversion {
            Conversion::Into => quote!(::core::convert::Into::into(#value)),
            Conversion::AsRef => quote!(::core::convert::AsRef::as_ref(&#value)),
            Conversion::Iterator { is_boxed: true } => quote!(__rt::Box::new(#iterator)),
            Conversion::Iterator { is_boxed: false } => quote!(&mut #iterator),
            Conversion::Shared => quote!(&#value),
            Conversion::Mutable => quote!(&mut { #value }),
            Conversion::Boxed | Conversion::BoxedAsRef => quote!(__rt::Box::new(#value)),
            Conversion::Pinned => quote!(__rt::Box::pin(#value)),
            Conversion::Coerced => quote!(#value),
        };
        quote!(let #value: #ty = #lowered;)
    }

    /// The concrete argument `value`, as the user's body takes it.
    pub fn for_body(&self, value: &Ident) -> TokenStream {
        match self.conversion {
            Conversion::AsRef => quote!(__rt::Referred(#value)),
            Conversion::BoxedAsRef => quote!(__rt::Referrer(#value)),
            _ => quote!(#value),
        }
    }
}

/// The `impl Trait` that `result` is, or holds in an `Option` or a `Result`.
fn opaque(result: &mut Type) -> Option<(&mut Type, bool)> {
    match result {
        Type::Group(syn::TypeGroup { elem, .. }) | Type::Paren(syn::TypeParen { elem, .. }) => {
            opaque(elem)
        }
        Type::ImplTrait(_) => Some((result, false)),
        Type::Path(path) => {
            let last = path.path.segments.last_mut()?;
            let is_wrapper = last.ident == "Option" || last.ident == "Result";
            let syn::PathArguments::AngleBracketed(arguments) = &mut last.arguments else {
                return None;
            };
            match arguments.args.first_mut()? {
                syn::GenericArgument::Type(ty @ Type::ImplTrait(_)) if is_wrapper => {
                    Some((ty, true))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// Whether `result` is an `impl Trait` that may keep every argument, as one that names no lifetime
/// does.
pub fn captures_arguments(result: &Type) -> bool {
    match opaque(&mut result.clone()) {
        Some((Type::ImplTrait(ty), _)) => Bounds::of(ty).is_some_and(|own| own.lifetime.is_none()),
        _ => false,
    }
}

/// How a result that is written with `impl Trait` is boxed.
#[derive(Clone)]
pub struct Boxing {
    pub written: Type,
    /// The same, with the box's lifetime as a bound.
    pub of_body: Type,
    is_pinned: bool,
    is_wrapped: bool,
}

impl Boxing {
    /// Lowers `result` in place. The box lives for `otherwise`, unless the type names a lifetime.
    pub fn of(result: &mut Type, otherwise: &Lifetime) -> Option<Self> {
        let written = result.clone();
        let (ty, is_wrapped) = opaque(result)?;
        let Type::ImplTrait(bounds) = ty.clone() else { return None };
        let bounds = Bounds::of(&bounds)?;
        let (first, is_pinned) = (bounds.first, name(bounds.first) == "Future");
        let object = bounds.object(quote!(#first), otherwise);
        let (markers, lifetime) = (&bounds.markers, bounds.lifetime.as_ref().unwrap_or(otherwise));
        let mut of_body = written.clone();
        *opaque(&mut of_body)?.0 = parse_quote!(impl #first #(+ #markers)* + #lifetime);
        *ty = match is_pinned {
            true => parse_quote!(::core::pin::Pin<::std::boxed::Box<#object>>),
            false => parse_quote!(::std::boxed::Box<#object>),
        };
        Some(Self { written, of_body, is_pinned, is_wrapped })
    }

    /// Reports the bounds that no `Box<dyn ..>` can have.
    pub fn check(&self, errors: &mut Errors) {
        const BOXED: &str = "an `impl Trait` result is returned as a `Box<dyn Trait>`";
        let mut written = self.written.clone();
        let Some((Type::ImplTrait(ty), _)) = opaque(&mut written) else { return };
        let Some(Bounds { first, markers, .. }) = Bounds::of(ty) else { return };
        if let Some(second) = markers.into_iter().find(|own| !is_auto(own)) {
            let advice = "which has one trait besides `Send` and its like; remove this, or return \
                          a concrete type";
            errors.add(second, format!("{BOXED}, {advice}"));
        } else if name(first) == "IntoIterator" {
            errors.add(first, format!("{BOXED}, which cannot be iterated; write `impl Iterator`"));
        }
    }

    /// The body's `result`, boxed.
    pub fn apply(&self, result: TokenStream) -> TokenStream {
        let boxed = if self.is_pinned { quote!(__rt::Box::pin) } else { quote!(__rt::Box::new) };
        match self.is_wrapped {
            true => quote!(#result.map(|__value| #boxed(__value) as _)),
            false => quote!(#boxed(#result)),
        }
    }
}
