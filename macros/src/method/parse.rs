//! Reading a method's attributes, and choosing its selector.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{Attribute, LitStr, Pat, Type, TypeTuple};

use super::helpers::{check_bare, spell_check};
use super::hooks::{HOOKS, Hook};
use super::items::Function;
use super::{Arg, Method, Receiver, tags};
use crate::syntax::errors::Errors;
use crate::syntax::types::Passing;
use crate::syntax::{lifetimes, selector};

/// What `Id<T>` or `Object` would answer in the method's place.
const RESERVED: [&str; 18] = [
    "as_ref",
    "assume_protocol",
    "class",
    "clone",
    "clone_from",
    "clone_into",
    "downcast",
    "downcast_ref",
    "eq",
    "into",
    "into_protocol",
    "ne",
    "retain",
    "set_class",
    "to_owned",
    "to_string",
    "try_into",
    "upcast",
];

/// The selectors of `Object`'s that a fn with a snake-case name can come to have.
const ROOT_SELECTORS: [&str; 4] = ["dealloc", "description", "hash", "initialize"];

/// Reports a reserved name, and returns whether it is free. `what` is the thing so named.
pub fn check_name(name: &Ident, what: &str, remedy: &str, errors: &mut Errors) -> bool {
    let plain = name.unraw().to_string();
    let is_reserved = RESERVED.contains(&plain.as_str());
    if is_reserved {
        let message = format!(
            "`{plain}` is reserved: on an `Id` or `Object`, it would not reach this {what}; {remedy}"
        );
        errors.add(name, message);
    }
    !is_reserved
}

impl Method {
    /// `class` is what `Self` stands for, where that is one type.
    pub fn parse(function: &Function, class: Option<&Type>, errors: &mut Errors) -> Option<Self> {
        Self::named(function).read(function, class, errors)
    }

    /// A method of a proxy's class. It keeps clear of the selectors that `Object` has.
    pub fn parse_proxied(function: &Function, errors: &mut Errors) -> Option<Self> {
        let named = Self { is_proxied: true, ..Self::named(function) };
        let mut method = named.read(function, None, errors)?;
        if method.selector_literal.is_none() && ROOT_SELECTORS.contains(&method.selector.as_str()) {
            method.selector.push('_');
        }
        Some(method)
    }

    fn read(self, function: &Function, class: Option<&Type>, errors: &mut Errors) -> Option<Self> {
        let mut method = errors.clean(|errors| {
            let mut method = self;
            for attr in &function.attrs.helpers {
                method.read_attribute(attr, errors);
            }
            method.read_signature(&function.sig, class, errors);
            method.read_export(errors);
            method.check_export(errors);
            method.check_track_caller(errors);
            method
        })?;
        errors.clean(|errors| method.choose_selector(errors))?;
        Some(method)
    }

    pub fn named(function: &Function) -> Self {
        Self {
            attrs: function.attrs.clone(),
            vis: function.vis.clone(),
            name: function.sig.ident.clone(),
            receiver: Receiver::Class(None),
            generics: Default::default(),
            receiver_lifetime: None,
            boxing: None,
            spelling: Default::default(),
            cmd: None,
            args: Vec::new(),
            params: Vec::new(),
            output: Type::Tuple(TypeTuple {
                attrs: Vec::new(),
                paren_token: Default::default(),
                elems: Default::default(),
            }),
            asyncness: function.sig.asyncness,
            future: Default::default(),
            body: function.body.clone(),
            selector: String::new(),
            selector_literal: None,
            hook: None,
            overrides: None,
            optional: None,
            export: None,
            tags: Vec::new(),
            exported: Default::default(),
            is_in_trait: false,
            is_proxied: false,
        }
    }

    fn read_attribute(&mut self, attr: &Attribute, errors: &mut Errors) {
        let Some(name) = spell_check(attr, errors) else { return };
        if name == "tag" {
            return self.tags.extend(tags::read(attr, errors));
        }
        if !matches!(name, "selector" | "export") && !check_bare(attr, name, errors) {
            return;
        }
        let was_given = match name {
            "selector" => match attr.parse_args::<LitStr>() {
                Ok(literal) => self.selector_literal.replace(literal).is_some(),
                Err(_) => {
                    return errors
                        .add(attr, "write the selector in quotes: `#[selector(\"note:level:\")]`");
                }
            },
            "overrides" => self.overrides.replace(attr.clone()).is_some(),
            "optional" => self.optional.replace(attr.clone()).is_some(),
            "export" => self.export.replace(attr.clone()).is_some(),
            "cmd" | "receiver" => {
                return errors.add(attr, format!("`#[{name}]` goes on a parameter"));
            }
            "property" => {
                return errors.add(attr, "`#[property]` goes on a field of the class's struct");
            }
            _ => match (HOOKS.iter().find(|hook| hook.attribute == name), self.hook) {
                (Some(hook), None) => self.hook.replace(hook).is_some(),
                (Some(_), Some(_)) => {
                    return errors.add(attr, "a method can be only one hook; write a fn for each");
                }
                (None, _) => {
                    return errors
                        .add(attr, format!("`#[{name}]` goes in a class's own `impl` block"));
                }
            },
        };
        if was_given {
            errors.repeated(attr, format!("#[{name}]"));
        }
    }

    fn check_export(&self, errors: &mut Errors) {
        let Some(attr) = &self.export else { return };
        if self.hook.is_some() {
            return errors.add(attr, "a hook is for the runtime to call; remove `#[export]`");
        }
        let borrows = |ty: &Type| !lifetimes::all_in(ty).is_empty();
        let borrows = match self.asyncness {
            Some(_) => {
                borrows(&self.output)
                    || self.args.iter().any(|arg| borrows(&arg.plain_mode().pointee))
            }
            None => self.spelling.borrows,
        };
        if borrows {
            let message = "JSON has nothing to borrow from, so an `#[export]` method takes owned \
                           values or plain references, and returns an owned value";
            return errors.add(attr, message);
        }
        for arg in &self.args {
            if arg.plain_name().is_empty() {
                let message = "an `#[export]` method's arguments can be given by name; give this a \
                               plain name";
                errors.add(&arg.param.pat, message);
            } else if arg.plain_mode().passing == Passing::Mutable {
                let message = "an `#[export]` method's caller cannot see changes to an argument; \
                               take it by value, and return it";
                errors.add(&arg.param.ty, message);
            }
        }
    }

    fn check_track_caller(&self, errors: &mut Errors) {
        if let Some(attr) = &self.attrs.track_caller {
            let message = "a method cannot be `#[track_caller]`, because a send reaches it through \
                           a function pointer, which carries no location; remove this, or take a \
                           `&'static Location<'static>` as an argument";
            errors.add(attr, message);
        }
    }

    fn choose_selector(&mut self, errors: &mut Errors) {
        let name = self.plain_name();
        if !self.is_proxied && (!self.is_class_method() || name == "class") {
            let remedy = "rename the fn, and keep the selector with `#[selector]` if it matters";
            check_name(&self.name, "method", remedy, errors);
        }
        self.selector = match (&self.selector_literal, self.hook) {
            (Some(literal), Some(hook)) => {
                let Hook { attribute, selector, .. } = hook;
                let message =
                    format!("`#[{attribute}]` has the selector `{selector}`; remove `#[selector]`");
                return errors.add(literal, message);
            }
            (None, Some(hook)) => hook.selector.to_owned(),
            (Some(literal), None) => {
                if let Err(message) = selector::check(&literal.value(), self.args.len()) {
                    errors.add(literal, message);
                }
                literal.value()
            }
            (None, None) if self.args.is_empty() => name,
            (None, None) => {
                let words = self.args[1..].iter().map(|arg| arg.plain_name() + ":");
                words.fold(name + ":", |selector, word| selector + &word)
            }
        };
    }

    /// Reports each parameter that the selector needs a word from, and that has none to give.
    pub fn check_selector_words(&self, errors: &mut Errors) {
        if self.selector_literal.is_some() || self.hook.is_some() || self.overrides.is_some() {
            return;
        }
        for Arg { name, param, .. } in self.args.iter().skip(1) {
            if name.is_none() && !matches!(*param.pat, Pat::Wild(_)) {
                let message = "this parameter's name is part of the selector; give it a plain \
                               name, or give the method a `#[selector]`, or `#[overrides]` if it \
                               inherits one";
                errors.add(&param.pat, message);
            }
        }
    }
}
