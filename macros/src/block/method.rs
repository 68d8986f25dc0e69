//! One method: what it is made of, its attributes, and its selector.

use proc_macro2::{Group, Ident, Span};
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Attribute, LitStr, Pat, PatIdent, PatType, Token, Type, TypeTuple, Visibility};

use super::helpers::spell_check;
use super::hooks::{HOOKS, Hook};
use super::items::Function;
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::selector;
use crate::syntax::text;
use crate::syntax::types::{Mode, Passing};

pub struct Method {
    pub attrs: Attrs,
    pub vis: Visibility,
    pub name: Ident,
    pub receiver: Receiver,
    pub cmd: Option<PatType>,
    pub args: Vec<Arg>,
    /// As written, so without the future around an `async fn`'s.
    pub output: Type,
    pub asyncness: Option<Token![async]>,
    pub body: Option<Group>,
    pub selector: String,
    /// The `#[selector]`'s literal, if there is one.
    pub selector_literal: Option<LitStr>,
    pub hook: Option<&'static Hook>,
    pub overrides: Option<Attribute>,
    pub optional: Option<Attribute>,
    pub export: Option<Attribute>,
    /// Whether its block is a category or implements a protocol.
    pub is_in_trait: bool,
}

pub enum Receiver {
    Instance(Token![self]),
    /// With the parameter that takes the class, if there is one.
    Class(Option<Box<PatType>>),
}

pub struct Arg {
    pub param: PatType,
    /// The name that the pattern binds, if it is that simple.
    pub name: Option<Ident>,
    pub mode: Mode,
}

/// What `Id<T>` or `Object` would answer in the method's place.
pub const RESERVED: [&str; 18] = [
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

impl Method {
    /// `class` is what `Self` stands for, where that is one type.
    pub fn parse(function: &Function, class: Option<&Type>, errors: &mut Errors) -> Option<Self> {
        let mut method = errors.clean(|errors| {
            let mut method = Self::named(function);
            for attr in &function.attrs.helpers {
                method.read_attribute(attr, errors);
            }
            method.read_signature(&function.sig, class, errors);
            method.check_export(errors);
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
            cmd: None,
            args: Vec::new(),
            output: Type::Tuple(TypeTuple {
                attrs: Vec::new(),
                paren_token: Default::default(),
                elems: Default::default(),
            }),
            asyncness: function.sig.asyncness,
            body: function.body.clone(),
            selector: String::new(),
            selector_literal: None,
            hook: None,
            overrides: None,
            optional: None,
            export: None,
            is_in_trait: false,
        }
    }

    pub fn is_class_method(&self) -> bool {
        matches!(self.receiver, Receiver::Class(_))
    }

    /// Whether this is a class method whose result names its class. No ancestor's method could have
    /// that signature, so it is not held to one's, unless it says `#[overrides]`.
    pub fn is_constructor_of(&self, class_name: &str) -> bool {
        self.is_class_method()
            && self.overrides.is_none()
            && class_name
                .rsplit("::")
                .next()
                .is_some_and(|class| text::mentions(&self.output, class))
    }

    pub fn plain_name(&self) -> String {
        self.name.unraw().to_string()
    }

    fn read_attribute(&mut self, attr: &Attribute, errors: &mut Errors) {
        let Some(name) = spell_check(attr, errors) else { return };
        if name != "selector" && attr.meta.require_path_only().is_err() {
            return errors.add(attr, format!("`#[{name}]` takes no arguments"));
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
            errors.add(attr, format!("`#[{name}]` is given twice; remove one"));
        }
    }

    fn check_export(&self, errors: &mut Errors) {
        let Some(attr) = &self.export else { return };
        if self.hook.is_some() {
            return errors.add(attr, "a hook is for the runtime to call; remove `#[export]`");
        }
        for arg in &self.args {
            if arg.plain_name().is_empty() {
                let message = "an `#[export]` method's arguments can be given by name; give this a \
                               plain name";
                errors.add(&arg.param.pat, message);
            } else if arg.mode.passing == Passing::Mutable {
                let message = "an `#[export]` method's caller cannot see changes to an argument; \
                               take it by value, and return it";
                errors.add(&arg.param.ty, message);
            }
        }
    }

    fn choose_selector(&mut self, errors: &mut Errors) {
        let name = self.plain_name();
        if RESERVED.contains(&name.as_str()) && (!self.is_class_method() || name == "class") {
            let message = format!(
                "`{name}` is reserved: on an `Id` or `Object`, it would not reach this method; \
                 rename the fn, and keep the selector with `#[selector]` if it matters"
            );
            errors.add(&self.name, message);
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
                let words = self.args[1..].iter().map(|arg| arg.selector_word(errors) + ":");
                words.fold(name + ":", |selector, word| selector + &word)
            }
        };
    }
}

impl Arg {
    /// The name without `r#` or leading underscores, which is empty if the pattern is not a name.
    pub fn plain_name(&self) -> String {
        let name = self.name.as_ref().map(|name| name.unraw().to_string());
        name.unwrap_or_default().trim_start_matches('_').to_owned()
    }

    /// The parameter as it was written.
    pub fn text(&self) -> String {
        let pattern = match &*self.param.pat {
            Pat::Ident(PatIdent {
                by_ref: None, mutability: None, subpat: None, ident, ..
            }) => ident.to_string(),
            pattern => text::of(pattern),
        };
        format!("{pattern}: {}", text::of_type(&self.param.ty))
    }

    fn selector_word(&self, errors: &mut Errors) -> String {
        if self.name.is_none() && !matches!(*self.param.pat, Pat::Wild(_)) {
            let message = "this parameter's name is part of the selector; give it a plain name, or \
                           give the method a `#[selector]`";
            errors.add(&self.param.pat, message);
        }
        self.plain_name()
    }

    /// A name for the argument in generated code, which lints know is not the user's.
    pub fn binding(&self, index: usize) -> Ident {
        let mut name = self.name.clone().unwrap_or_else(|| format_ident!("__arg{index}"));
        name.set_span(Span::mixed_site());
        name
    }
}
