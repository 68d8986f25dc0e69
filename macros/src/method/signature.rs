//! Reading and checking a method's signature.

use proc_macro2::{Ident, Span};
use quote::{ToTokens, format_ident};
use syn::{
    FnArg, Generics, Lifetime, Pat, PatType, ReceiverKind, ReturnType, Safety, Signature, Type,
    TypeParamBound, WherePredicate, parse_quote,
};

use super::helpers::spell_check;
use super::lowering::{Boxing, Lowered, captures_arguments};
use super::{Arg, Method, Receiver, Source};
use crate::syntax::errors::Errors;
use crate::syntax::lifetimes::{Context, Spelling, all_in, name_elided};
use crate::syntax::tokens::{Runtime, replace_self};
use crate::syntax::types::{self, Mode};
use crate::syntax::{generics, text};

impl Method {
    pub fn read_signature(&mut self, sig: &Signature, class: Option<&Type>, errors: &mut Errors) {
        check_qualifiers(sig, errors);
        // Every use of a refused parameter would be a further error.
        let Some(generics) = errors.clean(|errors| lifetimes_of(&sig.generics, errors)) else {
            return;
        };
        self.generics = generics;
        let resolve = |ty: &Type, errors: &mut Errors| resolve_self(ty, class, errors);
        for (position, input) in sig.inputs.iter().enumerate() {
            match input {
                FnArg::Receiver(receiver) => {
                    self.receiver_lifetime = check_receiver(receiver, errors);
                    self.receiver = Receiver::Instance(receiver.self_token);
                }
                FnArg::Typed(param) => {
                    let ty = Box::new(resolve(&param.ty, errors));
                    let (attrs, pat) = (param.attrs.clone(), param.pat.clone());
                    self.read_param(PatType { attrs, pat, ty, ..*param }, position, errors);
                }
            }
        }
        if let ReturnType::Type(_, ty) = &sig.output {
            self.output = resolve(ty, errors);
        }
        if let Some(hook) = self.hook {
            let has_receiver = match &self.receiver {
                Receiver::Instance(_) => hook.on_instances,
                Receiver::Class(param) => param.is_some(),
            };
            if !has_receiver || self.args.len() != hook.arg_count() || sig.asyncness.is_some() {
                return errors.add(sig, hook.wrong_signature(&self.plain_name()));
            }
        }
        types::check_count(self.args.iter().map(|arg| &arg.param), "method", errors);
        self.lower();
        if errors.clean(|errors| self.check_types(errors)).is_some() {
            self.spell(&[], errors);
        }
    }

    /// Replaces each `impl Trait`, and names the lifetime that the result shares with arguments.
    fn lower(&mut self) {
        let shared = Lifetime::new("'__result", Span::call_site());
        let is_borrowed = |arg: &Arg| {
            let mut ty = (*arg.param.ty).clone();
            Lowered::of(&mut ty, None);
            name_elided(&mut ty, &shared) > 0
        };
        let has_borrowed_args = self.args.iter().any(is_borrowed);
        if self.asyncness.is_some() {
            return self.lower_async(has_borrowed_args, shared);
        }
        // Hidden fns have a class method's class as a further reference, which would stop elision.
        let elides =
            || self.is_class_method() && name_elided(&mut self.output.clone(), &shared) > 0;
        let keeps_args = captures_arguments(&self.output);
        let shares = (keeps_args || elides()) && has_borrowed_args;
        let shared = shares.then(|| self.receiver_lifetime.clone().unwrap_or(shared));
        if let Some(shared) = &shared {
            for arg in &mut self.args {
                name_elided(&mut arg.param.ty, shared);
            }
            self.share(shared, !self.is_class_method());
        }
        self.lower_impl_args(shared.as_ref().filter(|_| keeps_args));
        let otherwise = if self.is_class_method() { "'static" } else { "'_" };
        let otherwise = Lifetime::new(otherwise, Span::call_site());
        self.boxing = Boxing::of(&mut self.output, shared.as_ref().unwrap_or(&otherwise));
    }

    fn lower_async(&mut self, has_borrowed_args: bool, fresh: Lifetime) {
        let future = self.future_lifetime(has_borrowed_args, fresh);
        let keeps_impl_arg = self.args.iter().any(|arg| lowers_to_borrow(&arg.param.ty));
        if let Some((lifetime, is_receivers)) = &future {
            let is_unused = !(*is_receivers || self.names_body_lifetimes() || keeps_impl_arg);
            self.future.body_generics = is_unused.then(|| self.generics.clone());
            self.share(lifetime, *is_receivers);
            self.outlive_future(lifetime);
        }
        let lifetime = future.map(|(lifetime, _)| lifetime);
        self.lower_impl_args(lifetime.as_ref());
        let of_box = all_in(&self.output).into_iter().next();
        let of_box = of_box.unwrap_or_else(|| Lifetime::new("'static", Span::call_site()));
        self.future.lifetime = lifetime;
        self.boxing = Boxing::of(&mut self.output, &of_box);
    }

    /// Whether the body's parameters need the lifetimes that the message gives them. An `async fn`
    /// keeps its arguments whatever those are. But if its output borrows, it may pass on the output of
    /// another method, such as `super`'s, which lasts only as long as the arguments do.
    fn names_body_lifetimes(&self) -> bool {
        self.asyncness.is_none()
            || self.is_class_method()
            || all_in(&self.output).iter().any(|own| own.ident != "static")
    }

    /// Gives the result's elided lifetimes the name `shared`, and declares that if it is new.
    fn share(&mut self, shared: &Lifetime, is_receivers: bool) {
        name_elided(&mut self.output, shared);
        if self.generics.lifetimes().all(|own| own.lifetime != *shared) {
            self.generics.params.insert(0, parse_quote!(#shared));
        }
        if is_receivers {
            self.receiver_lifetime = Some(shared.clone());
        }
    }

    /// Replaces each `impl Trait` argument. One that the result keeps lives for the lifetime `kept`.
    fn lower_impl_args(&mut self, kept: Option<&Lifetime>) {
        let needs_names = self.names_body_lifetimes();
        let mut in_body = self.params.iter_mut().filter(|own| matches!(own.0, Source::Arg(_)));
        for (arg, (_, in_body)) in self.args.iter_mut().zip(&mut in_body) {
            if let Some(kept) = kept.filter(|_| lowers_to_borrow(&arg.param.ty))
                && let Type::ImplTrait(own) = &mut *arg.param.ty
                && !own.bounds.iter().any(|bound| matches!(bound, TypeParamBound::Lifetime(_)))
            {
                own.bounds.push(TypeParamBound::Lifetime(kept.clone()));
            }
            arg.lowered = Lowered::of(&mut arg.param.ty, kept);
            *in_body.ty = match &arg.lowered {
                Some(lowered) if lowered.body_is_generic => lowered.written.clone(),
                None if !needs_names => continue,
                _ => (*arg.param.ty).clone(),
            };
        }
    }

    fn check_types(&self, errors: &mut Errors) {
        const NESTED: &str = "`impl Trait` can be a whole argument, behind a reference or not, or a \
                              result, in an `Option` or `Result` or not; here, write a concrete \
                              type or `Box<dyn Trait>`";
        for ty in self.args.iter().map(|arg| &*arg.param.ty).chain([&self.output]) {
            types::check(ty, NESTED, errors);
        }
        self.boxing.iter().for_each(|boxing| boxing.check(errors));
    }

    /// Spells the signature again, knowing its future's type, and that the parameters of its class or
    /// protocol are `'static`.
    pub fn respell(&mut self, outer: &generics::Generics, errors: &mut Errors) {
        if !outer.is_empty() || self.future.threads.is_some() {
            self.spell(&outer.names(), errors);
        }
    }

    fn spell(&mut self, lifeless: &[&Ident], errors: &mut Errors) {
        let context = Context {
            lifeless,
            generics: Some(&self.generics),
            receiver: self.receiver_lifetime.as_ref(),
            result_may_hide: !self.is_class_method(),
            is_async: self.asyncness.is_some(),
        };
        let types: Vec<&Type> = self.args.iter().map(|arg| &*arg.param.ty).collect();
        self.spelling = Spelling::of(&types, &self.result(Runtime), &context, errors);
        if self.hook.is_some() {
            self.spelling.forget_hidden();
        }
        for (arg, spelled) in self.args.iter_mut().zip(&self.spelling.params) {
            arg.mode = spelled.mode.clone();
        }
    }

    fn read_param(&mut self, mut param: PatType, position: usize, errors: &mut Errors) {
        let mut role = (self.hook.is_some() && position == 0).then_some("receiver");
        let mut export = Vec::new();
        param.attrs.retain(|attr| {
            match spell_check(attr, errors) {
                Some(name @ ("cmd" | "receiver")) => role = Some(name),
                Some("export") => export.push(attr.clone()),
                Some(name) => errors.add(attr, format!("`#[{name}]` does not go on a parameter")),
                None if attr.path().is_ident("cfg") => errors.add(
                    attr,
                    "a parameter cannot be conditional, because it is part of the selector; put \
                     the `cfg` on the method",
                ),
                None => return true,
            }
            false
        });
        let message = match (role, &self.receiver) {
            (None, _) => return self.read_arg(param, export),
            _ if !export.is_empty() => "this parameter is no argument; remove `#[export]`",
            (Some("cmd"), _) if self.cmd.is_none() => {
                self.params.push((Source::Cmd, param.clone()));
                return self.cmd = Some(param);
            }
            (Some("cmd"), _) => "a method has at most one `#[cmd]` parameter; remove this one",
            (Some(_), Receiver::Class(None)) => {
                self.params.push((Source::Class, param.clone()));
                return self.receiver = Receiver::Class(Some(Box::new(param)));
            }
            (Some(_), Receiver::Class(_)) => {
                "a method has at most one `#[receiver]` parameter; remove this one"
            }
            (Some(_), Receiver::Instance(_)) => {
                "`#[receiver]` is a class method's `self`; remove it or `&self`, or call \
                 `self.class()`"
            }
        };
        errors.add(param, message);
    }

    fn read_arg(&mut self, param: PatType, export: Vec<syn::Attribute>) {
        let mode = Mode::split(&param.ty, |_| true);
        let name = match &*param.pat {
            Pat::Ident(binding) => Some(binding.ident.clone()),
            _ => None,
        };
        let binding = self.next_binding(name.as_ref());
        self.params.push((Source::Arg(binding.clone()), param.clone()));
        self.args.push(Arg { param, lowered: None, binding, name, mode, export });
    }

    /// The argument's own name, for rustdoc, unless an earlier one is spelled the same: a
    /// `macro_rules!` macro's `x` and its caller's `x` are two variables.
    fn next_binding(&self, name: Option<&Ident>) -> Ident {
        let is_free = |name: &&Ident| self.args.iter().all(|arg| arg.binding != **name);
        let numbered = || format_ident!("__arg{}", self.args.len());
        let mut binding = name.filter(is_free).map_or_else(numbered, Ident::clone);
        binding.set_span(Span::mixed_site());
        binding
    }
}

fn resolve_self(ty: &Type, class: Option<&Type>, errors: &mut Errors) -> Type {
    if !text::mentions(ty, "Self") {
        return ty.clone();
    }
    let Some(class) = class else {
        let message = "a protocol's method has one signature for all classes; in place of `Self`, \
                       write `dyn` and the protocol, or a class";
        errors.add(ty, message);
        return ty.clone();
    };
    syn::parse2(replace_self(ty.to_token_stream(), class)).unwrap_or_else(|_| ty.clone())
}

fn check_qualifiers(sig: &Signature, errors: &mut Errors) {
    let mut refuse = |tokens: &dyn ToTokens, what: &str, remedy: &str| {
        let message = format!(
            "a method cannot {what}; {remedy}, or move the fn to an `impl` block without the \
             attribute"
        );
        errors.add(tokens, message);
    };
    if let Some(token) = &sig.constness {
        refuse(token, "be `const`", "remove this");
    }
    if let Safety::Unsafe(token) = &sig.safety {
        refuse(token, "be `unsafe`, because safe code can send any message", "remove this");
    }
    if let Some(abi) = &sig.abi {
        refuse(abi, "be `extern`", "remove this");
    }
    if let Some(variadic) = &sig.variadic {
        refuse(variadic, "be variadic", "take a slice");
    }
}

/// A method's lifetime parameters, with any bounds from its `where` clause moved beside them.
fn lifetimes_of(written: &Generics, errors: &mut Errors) -> Generics {
    const ADVICE: &str = "or move the fn to an `impl` block without the attribute";
    let mut generics = Generics { where_clause: None, ..written.clone() };
    if generics.params.len() > generics.lifetimes().count() {
        let message = format!(
            "a method cannot have type parameters, because a message has one signature; write \
             `impl Trait` or concrete types, {ADVICE}"
        );
        errors.add(written, message);
        return generics;
    }
    for predicate in written.where_clause.iter().flat_map(|clause| &clause.predicates) {
        let is_given = |bound: &TypeParamBound| {
            let bound = text::of(bound);
            bound.starts_with('\'')
                || ["Send", "Sync"].contains(&bound.rsplit("::").next().unwrap_or(""))
        };
        match predicate {
            WherePredicate::Lifetime(own) => {
                let mut params = generics.lifetimes_mut();
                if let Some(param) = params.find(|param| param.lifetime == own.lifetime) {
                    param.bounds.extend(own.bounds.iter().cloned());
                }
            }
            // A class is `'static`, and the body is checked against its real `Send` and `Sync`.
            WherePredicate::Type(own)
                if text::of_type(&own.bounded_ty) == "Self" && own.bounds.iter().all(is_given) => {}
            _ => {
                let message = format!(
                    "a method's `where` clause can only bound lifetimes; remove this, {ADVICE}"
                );
                errors.add(predicate, message);
            }
        }
    }
    generics
}

/// Whether `ty` is an `impl Trait` whose concrete type has a lifetime.
fn lowers_to_borrow(ty: &Type) -> bool {
    let mut ty = ty.clone();
    Lowered::of(&mut ty, None).is_some() && !all_in(&ty).is_empty()
}

/// Returns the receiver's lifetime, if it has a name.
fn check_receiver(receiver: &syn::Receiver, errors: &mut Errors) -> Option<Lifetime> {
    let message = match &receiver.kind {
        ReceiverKind::Reference(_, lifetime, None)
            if lifetime.as_ref().is_none_or(|own| own.ident != "static") =>
        {
            return lifetime.clone().filter(|own| own.ident != "_");
        }
        ReceiverKind::Reference(_, _, Some(_)) => {
            "a method cannot take `&mut self`, because objects are shared; take `&self`, and keep \
             what changes in a `Prop`, an atomic or a `Mutex`"
        }
        _ => "a method takes `&self`; to keep the object, call `self.retain()`",
    };
    errors.add(receiver, message);
    None
}
