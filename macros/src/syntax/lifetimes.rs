//! Spelling a signature as the runtime's types, whatever lifetimes it has.
//!
//! The runtime has a lifetime for the receiver and four more, which this file hands out as *slots*.
//! A type that has lifetimes, or may hide one, becomes a family of types over those slots.

use std::collections::HashMap;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Generics, Lifetime, PathArguments, Type, TypeParamBound, parse_quote};

use super::errors::Errors;
use super::text;
use super::types::{self, Mode, Passing, bare};

const RECEIVER: usize = 0;
const SLOTS: [&str; 5] = ["'__s", "'__a", "'__b", "'__c", "'__d"];

/// Names that are taken to hide no lifetime, which spares most signatures the cost of a family. If
/// a user's own type has such a name and does hide one, the compiler asks for `<'_>`.
const LIFELESS: &[&str] = &["String", "Vec", "Option", "Result", "Box", "Arc", "Sel", "Class"];

/// What a signature says about lifetimes, outside its parameters and result.
#[derive(Default)]
pub struct Context<'a> {
    pub generics: Option<&'a Generics>,
    /// The `'a` of `&'a self`.
    pub receiver: Option<&'a Lifetime>,
    /// Whether the result's type may hide the receiver's lifetime.
    pub result_may_hide: bool,
    /// Whether it is an `async fn`'s, in which Rust lets no type hide a lifetime.
    pub is_async: bool,
    /// The parameters of a generic class or protocol, which hide no lifetime.
    pub lifeless: &'a [&'a Ident],
}

/// A signature, as the runtime's `A` and `R`.
#[derive(Clone, Default)]
pub struct Spelling {
    pub params: Vec<Spelled>,
    /// The result's family, if it has one.
    pub result: Option<TokenStream>,
    /// Whether a lifetime is written out, or elided in plain sight.
    pub borrows: bool,
    /// Whether the receiver's lifetime is among those.
    pub names_receiver: bool,
    is_async: bool,
}

#[derive(Clone)]
pub struct Spelled {
    /// With `'_` for any lifetime that has a name.
    pub mode: Mode,
    pub family: Option<TokenStream>,
}

impl Spelling {
    pub fn of(params: &[&Type], result: &Type, context: &Context, errors: &mut Errors) -> Self {
        // A slot for each elided lifetime is exact. One for each parameter is nearly always enough.
        let spell = |is_exact| Speller::new(params, result, context, is_exact).spell();
        spell(true).or_else(|_| spell(false)).unwrap_or_else(|index: usize| {
            let message = "a method has at most four lifetimes besides its receiver's and those of \
                           plain `&` arguments; give some of them one name";
            errors.add(params.get(index).copied().unwrap_or(result), message);
            Self::default()
        })
    }

    /// Takes the signature to have no lifetimes but those of plain references. If it has, the
    /// compiler refuses it.
    pub fn forget_hidden(&mut self) {
        self.params.iter_mut().for_each(|param| param.family = None);
        self.result = None;
    }

    pub fn may_borrow(&self) -> bool {
        self.families().next().is_some()
    }

    pub fn families(&self) -> impl Iterator<Item = &TokenStream> {
        self.params.iter().filter_map(|param| param.family.as_ref()).chain(&self.result)
    }

    /// `A` and `R`, with a comma between, where the result is written `result`.
    pub fn types(&self, result: impl ToTokens) -> TokenStream {
        let params = &self.params;
        match (&self.result, self.may_borrow()) {
            (Some(family), _) if self.is_async && !self.names_receiver => {
                quote!(__rt::Borrowing<(#(#params,)*), __rt::Retaining<#family>>, ())
            }
            (Some(family), _) => quote!(__rt::Borrowing<(#(#params,)*), #family>, ()),
            (None, true) => quote!(__rt::Borrowing<(#(#params,)*)>, #result),
            (None, false) => quote!((#(#params,)*), #result),
        }
    }
}

impl ToTokens for Spelled {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Some(family) = &self.family else { return self.mode.to_tokens(tokens) };
        let mode = Mode { pointee: Type::Verbatim(family.clone()), ..self.mode };
        quote!(__rt::Lent<#mode>).to_tokens(tokens);
    }
}

struct Speller<'a> {
    params: &'a [&'a Type],
    result: &'a Type,
    context: &'a Context<'a>,
    is_exact: bool,
    /// A name for each named lifetime, which is shared by those that bounds connect.
    groups: HashMap<String, String>,
    uses: HashMap<String, usize>,
    slots: HashMap<String, usize>,
    slot_count: usize,
    names_receiver: bool,
}

impl<'a> Speller<'a> {
    fn new(params: &'a [&Type], result: &'a Type, context: &'a Context, is_exact: bool) -> Self {
        let (groups, uses, slots) = Default::default();
        let mut this = Self {
            params,
            result,
            context,
            is_exact,
            groups,
            uses,
            slots,
            slot_count: 1,
            names_receiver: false,
        };
        // The runtime cannot express `'long: 'short`, so the typed call shortens `'long` instead. It
        // cannot do that in the result or behind a reference, where the types may imply the bound.
        let behind = params.iter().filter_map(|ty| types::borrow(ty)).map(|own| &*own.elem);
        let fixed: Vec<Lifetime> = behind.chain([result]).flat_map(all_in).collect();
        let named = context.generics.iter().flat_map(|generics| generics.lifetimes());
        for param in named.filter(|param| !fixed.contains(&param.lifetime)) {
            for bound in param.bounds.iter().filter(|bound| bound.ident != "static") {
                let (old, new) = (this.group(&param.lifetime), this.group(bound));
                this.groups
                    .values_mut()
                    .filter(|own| **own == old)
                    .for_each(|own| own.clone_from(&new));
                this.groups.insert(old, new);
            }
        }
        for ty in params.iter().copied().chain([result]) {
            for_each_lifetime(&mut ty.clone(), &mut |lifetime, _| {
                *this.uses.entry(this.group(lifetime)).or_default() += 1;
            });
        }
        if let Some(receiver) = context.receiver.filter(|own| !is_elided(own)) {
            *this.uses.entry(this.group(receiver)).or_default() += 1;
            this.slots.insert(this.group(receiver), RECEIVER);
        }
        this
    }

    fn group(&self, lifetime: &Lifetime) -> String {
        let name = lifetime.ident.to_string();
        self.groups.get(&name).cloned().unwrap_or(name)
    }

    /// Fails with the index of the type that needs a slot too many.
    fn spell(mut self) -> Result<Spelling, usize> {
        let mut params = Vec::new();
        for (index, ty) in self.params.iter().enumerate() {
            let is_plain = |own: &Lifetime| is_elided(own) || self.uses[&self.group(own)] == 1;
            let mut mode = Mode::split(ty, is_plain);
            let family = self.family(&mut mode, None).ok_or(index)?;
            params.push(Spelled { mode, family });
        }
        let mut owned = Mode { passing: Passing::Owned, pointee: self.result.clone() };
        let mut result = self.family(&mut owned, Some(RECEIVER)).ok_or(params.len())?;
        let borrows = result.is_some() || params.iter().any(|param| param.family.is_some());

        // Hidden lifetimes share the slots that are left. If two that share one both turn out to
        // be there, and cannot be made equal, the compiler says so and the user writes `'_`.
        let mut free = (self.slot_count.min(SLOTS.len() - 1)..SLOTS.len()).cycle();
        for Spelled { mode, family } in &mut params {
            if family.is_none() && (is_borrowed_dyn(mode) || may_hide(&mode.pointee, self.context))
            {
                *family = free.next().map(|slot| one(slot, &mode.pointee));
            }
        }
        if result.is_none() && self.context.result_may_hide && may_hide(self.result, self.context) {
            result = Some(one(RECEIVER, self.result));
        }
        let (names_receiver, is_async) = (self.names_receiver, self.context.is_async);
        Ok(Spelling { params, result, borrows, names_receiver, is_async })
    }

    /// The family of a type whose lifetimes can be seen, or `Some(None)` if it has none. Elided
    /// lifetimes take the slot `elided`, if that is given. The names are taken out of `mode`.
    fn family(
        &mut self,
        mode: &mut Mode,
        mut elided: Option<usize>,
    ) -> Option<Option<TokenStream>> {
        let mut count = 0;
        for_each_lifetime(&mut mode.pointee.clone(), &mut |_, _| count += 1);
        if count == 0 {
            return Some(None);
        }
        let mut named = mode.pointee.clone();
        if let (true, Type::TraitObject(object)) = (is_borrowed_dyn(mode), &mut named) {
            object.bounds.push(parse_quote!('_));
        }
        let (mut used, mut needs_names) = (Vec::new(), false);
        for_each_lifetime(&mut named, &mut |lifetime, is_in_fn| {
            let mut next = || {
                self.slot_count += 1;
                self.slot_count - 1
            };
            let slot = match (is_elided(lifetime), elided) {
                (true, Some(slot)) => slot,
                (true, None) if self.is_exact => next(),
                (true, None) => *elided.insert(next()),
                (false, _) => {
                    let name = lifetime.ident.to_string();
                    let group = self.groups.get(&name).cloned().unwrap_or(name);
                    *self.slots.entry(group).or_insert_with(next)
                }
            };
            needs_names |= is_in_fn || used.first().is_some_and(|&first| first != slot);
            used.push(slot);
            self.names_receiver |= slot == RECEIVER;
            *lifetime = Lifetime::new(SLOTS.get(slot).unwrap_or(&"'_"), Span::call_site());
        });
        elide(&mut mode.pointee);
        if self.slot_count > SLOTS.len() {
            return None;
        }
        if !needs_names {
            elide(&mut named);
            return Some(Some(one(used[0], &named)));
        }
        let (all, ty) = (SLOTS.map(|name| Lifetime::new(name, Span::call_site())), operand(&named));
        Some(Some(quote!(__rt::Many<for<#(#all),*> fn(__rt::Lifetimes<#(#all),*>) -> *const #ty>)))
    }
}

/// The family in which every lifetime that `ty` elides or hides is that of `slot`.
pub fn one(slot: usize, ty: &Type) -> TokenStream {
    let (slot, ty) = (Literal::usize_unsuffixed(slot), operand(ty));
    quote!(__rt::One<#slot, fn(&()) -> &#ty>)
}

/// `ty`, as it can follow a `&`.
fn operand(ty: &Type) -> TokenStream {
    match ty {
        Type::TraitObject(object) if object.bounds.len() > 1 => quote!((#ty)),
        // Clippy objects to `&Option<&T>`, even in generated code.
        _ if types::generic_argument(ty, "Option").is_some() => quote!(__rt::Same<#ty>),
        _ => quote!(#ty),
    }
}

pub fn is_elided(lifetime: &Lifetime) -> bool {
    lifetime.ident == "_"
}

/// Writes `'_` for each lifetime that is not `'static` or bound inside the type.
pub fn elide(ty: &mut Type) {
    for_each_lifetime(ty, &mut |lifetime, _| *lifetime = Lifetime::new("'_", lifetime.span()));
}

/// Gives each elided lifetime that can be seen in `ty` this name, and returns how many there were.
pub fn name_elided(ty: &mut Type, name: &Lifetime) -> usize {
    let mut count = 0;
    name_each_elided(ty, || {
        count += 1;
        name.clone()
    });
    count
}

/// The same, with a new name for each.
pub fn name_each_elided(ty: &mut Type, mut name: impl FnMut() -> Lifetime) {
    for_each_lifetime(ty, &mut |lifetime, _| {
        if is_elided(lifetime) {
            *lifetime = name();
        }
    });
}

/// The lifetimes that can be seen in `ty`, with `'_` for an elided one.
pub fn all_in(ty: &Type) -> Vec<Lifetime> {
    let mut all = Vec::new();
    for_each_lifetime(&mut ty.clone(), &mut |lifetime, _| all.push(lifetime.clone()));
    all
}

/// Whether this is `&dyn Trait`, whose object lives as long as the borrow unless the trait says
/// that it is `'static`.
fn is_borrowed_dyn(mode: &Mode) -> bool {
    let is_lifetime = |bound: &_| matches!(bound, TypeParamBound::Lifetime(_));
    mode.passing != Passing::Owned
        && matches!(&mode.pointee, Type::TraitObject(own) if !own.bounds.iter().any(is_lifetime))
}

/// Whether `ty` names a type that could have a lifetime parameter which is left out.
fn may_hide(ty: &Type, context: &Context) -> bool {
    let may_hide = |ty: &Type| may_hide(ty, context);
    let is_parameter = |own: &syn::PathSegment| context.lifeless.contains(&&own.ident);
    match bare(ty) {
        _ if context.is_async => false,
        Type::Path(path) if path.path.segments.first().is_some_and(is_parameter) => false,
        Type::Path(path) if !text::mentions(ty, "_") => {
            let Some(last) = path.path.segments.last() else { return false };
            let name = last.ident.to_string();
            let arguments = match &last.arguments {
                PathArguments::AngleBracketed(arguments) => Vec::from_iter(&arguments.args),
                _ => Vec::new(),
            };
            let is_lifetime = |own: &&_| matches!(own, syn::GenericArgument::Lifetime(_));
            let is_lifeless = types::is_primitive(&name)
                || LIFELESS.contains(&name.as_str())
                || arguments.iter().any(is_lifetime);
            let hides = |own: &&_| matches!(own, syn::GenericArgument::Type(ty) if may_hide(ty));
            // What an `Id` points to is `'static`.
            name != "Id" && (!is_lifeless || arguments.iter().any(hides))
        }
        Type::Reference(own) => may_hide(&own.elem),
        Type::Slice(own) => may_hide(&own.elem),
        Type::Array(own) => may_hide(&own.elem),
        Type::Tuple(own) => own.elems.iter().any(may_hide),
        _ => false,
    }
}

/// Visits each lifetime that belongs to the signature, and says whether it is inside the
/// parentheses of a `fn` or `Fn`, where it could not be elided. A reference with none is given `'_`.
fn for_each_lifetime(ty: &mut Type, visit: &mut dyn FnMut(&mut Lifetime, bool)) {
    struct Walk<'a> {
        visit: &'a mut dyn FnMut(&mut Lifetime, bool),
        bound: Vec<Lifetime>,
        is_in_fn: bool,
    }

    impl Walk<'_> {
        fn inside_fn(&mut self, walk: impl FnOnce(&mut Self)) {
            let was_in_fn = std::mem::replace(&mut self.is_in_fn, true);
            walk(self);
            self.is_in_fn = was_in_fn;
        }
    }

    impl VisitMut for Walk<'_> {
        fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
            if !self.is_in_fn {
                let elided = || Lifetime::new("'_", reference.and_token.span);
                reference.lifetime = reference.lifetime.take().or_else(|| Some(elided()));
            }
            visit_mut::visit_type_reference_mut(self, reference);
            reference.lifetime.take_if(|own| is_elided(own));
        }

        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            let is_inner = self.bound.contains(lifetime) || (self.is_in_fn && is_elided(lifetime));
            if lifetime.ident != "static" && !is_inner {
                (self.visit)(lifetime, self.is_in_fn);
            }
        }

        fn visit_lifetime_param_mut(&mut self, param: &mut syn::LifetimeParam) {
            self.bound.push(param.lifetime.clone());
        }

        fn visit_type_fn_ptr_mut(&mut self, function: &mut syn::TypeFnPtr) {
            self.inside_fn(|this| visit_mut::visit_type_fn_ptr_mut(this, function));
        }

        fn visit_parenthesized_generic_arguments_mut(
            &mut self,
            arguments: &mut syn::ParenthesizedGenericArguments,
        ) {
            self.inside_fn(|this| {
                visit_mut::visit_parenthesized_generic_arguments_mut(this, arguments)
            });
        }

        fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
    }

    Walk { visit, bound: Vec::new(), is_in_fn: false }.visit_type_mut(ty);
}
