//! Reading and checking a method's signature.

use proc_macro2::{Ident, Span};
use quote::{ToTokens, format_ident};
use syn::{FnArg, Pat, PatType, ReceiverKind, ReturnType, Safety, Signature, Type};

use super::helpers::spell_check;
use super::{Arg, Method, Receiver, Source};
use crate::syntax::errors::Errors;
use crate::syntax::text;
use crate::syntax::tokens::replace_self;
use crate::syntax::types::{self, Mode, Passing};

impl Method {
    pub fn read_signature(&mut self, sig: &Signature, class: Option<&Type>, errors: &mut Errors) {
        check_qualifiers(sig, errors);
        if !sig.generics.params.is_empty() {
            // Every use of the parameters would be a further error.
            return;
        }
        let resolve = |ty: &Type, errors: &mut Errors| resolve_self(ty, class, errors);
        for (position, input) in sig.inputs.iter().enumerate() {
            match input {
                FnArg::Receiver(receiver) => {
                    check_receiver(receiver, errors);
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
        types::check_result(&self.output, errors);
        types::check_count(self.args.iter().map(|arg| &arg.param), "method", errors);
    }

    fn read_param(&mut self, mut param: PatType, position: usize, errors: &mut Errors) {
        let mut role = (self.hook.is_some() && position == 0).then_some("receiver");
        param.attrs.retain(|attr| {
            match spell_check(attr, errors) {
                Some(name @ ("cmd" | "receiver")) => role = Some(name),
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
            (None, _) => return self.read_arg(param, errors),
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

    fn read_arg(&mut self, mut param: PatType, errors: &mut Errors) {
        types::bound_borrowed_dyn(&mut param.ty);
        let mode = Mode::of(&param.ty, errors);
        if self.asyncness.is_some() && mode.passing != Passing::Owned {
            let message = "an `async fn` method cannot borrow an argument, because its future \
                           outlives the send; take an owned value";
            errors.add(&param.ty, message);
        }
        let name = match &*param.pat {
            Pat::Ident(binding) => Some(binding.ident.clone()),
            _ => None,
        };
        let binding = self.next_binding(name.as_ref());
        self.params.push((Source::Arg(binding.clone()), param.clone()));
        self.args.push(Arg { param, binding, name, mode });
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
    let generics = &sig.generics;
    if generics.params.len() > generics.lifetimes().count() {
        refuse(generics, "be generic, because a message has one signature", "write concrete types");
    } else if !generics.params.is_empty() {
        refuse(generics, "name lifetimes, because its result is owned", "elide them");
    } else if let Some(clause) = &generics.where_clause {
        refuse(clause, "have a `where` clause", "remove it");
    }
}

fn check_receiver(receiver: &syn::Receiver, errors: &mut Errors) {
    let message = match &receiver.kind {
        ReceiverKind::Reference(_, None, None) => return,
        ReceiverKind::Reference(_, Some(lifetime), None) if lifetime.ident == "_" => return,
        ReceiverKind::Reference(_, _, Some(_)) => {
            "a method cannot take `&mut self`, because objects are shared; take `&self`, and keep \
             what changes in a `Prop`, an atomic or a `Mutex`"
        }
        _ => "a method takes `&self`; to keep the object, call `self.retain()`",
    };
    errors.add(receiver, message);
}
