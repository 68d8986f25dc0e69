//! One method, of a block or of a protocol.

pub mod asynchronous;
pub mod broken;
mod expand;
mod export;
pub mod helpers;
pub mod hidden;
pub mod hooks;
pub mod items;
pub mod lowering;
pub mod parse;
pub mod seen;
mod signature;
pub mod stand_in;
pub mod supers;
pub mod table;
pub mod tags;

use proc_macro2::{Group, Ident};
use syn::ext::IdentExt;
use syn::{Attribute, Generics, Lifetime, LitStr, Pat, PatIdent, PatType, Token, Type, Visibility};

use self::asynchronous::Future;
use self::hooks::Hook;
use self::lowering::{Boxing, Lowered};
use crate::syntax::attrs::Attrs;
use crate::syntax::lifetimes::Spelling;
use crate::syntax::text;
use crate::syntax::types::Mode;

#[derive(Clone)]
pub struct Method {
    pub attrs: Attrs,
    pub vis: Visibility,
    pub name: Ident,
    pub receiver: Receiver,
    /// Only lifetimes, with their bounds beside them.
    pub generics: Generics,
    /// The `'a` of `&'a self`.
    pub receiver_lifetime: Option<Lifetime>,
    pub cmd: Option<PatType>,
    pub args: Vec<Arg>,
    /// The parameters after `&self`, as the body has them.
    pub params: Vec<(Source, PatType)>,
    /// Without the future around an `async fn`'s, but with the box around an `impl Trait`.
    pub output: Type,
    pub boxing: Option<Boxing>,
    pub spelling: Spelling,
    pub asyncness: Option<Token![async]>,
    pub future: Future,
    pub body: Option<Group>,
    pub selector: String,
    /// The `#[selector]`'s literal, if there is one.
    pub selector_literal: Option<LitStr>,
    pub hook: Option<&'static Hook>,
    pub overrides: Option<Attribute>,
    pub optional: Option<Attribute>,
    pub export: Option<Attribute>,
    /// Its own, and those of its block or trait.
    pub tags: Vec<String>,
    pub exported: export::Exported,
    /// Whether its block is a category or implements a protocol.
    pub is_in_trait: bool,
    /// Whether an ordinary trait chose its name, which then overrides nothing and may be any word.
    pub is_proxied: bool,
}

#[derive(Clone)]
pub enum Receiver {
    Instance(Token![self]),
    /// With the parameter that takes the class, if there is one.
    Class(Option<Box<PatType>>),
}

/// Where a parameter's value comes from.
#[derive(Clone)]
pub enum Source {
    /// The argument with this binding.
    Arg(Ident),
    Cmd,
    Class,
}

#[derive(Clone)]
pub struct Arg {
    /// With the concrete type for an `impl Trait`.
    pub param: PatType,
    pub lowered: Option<Lowered>,
    /// A name for the argument in generated code, which lints know is not the user's.
    pub binding: Ident,
    /// The name that the pattern binds, if it is that simple.
    pub name: Option<Ident>,
    pub mode: Mode,
    /// Its `#[export(..)]` attributes.
    pub export: Vec<Attribute>,
}

impl Method {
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

    /// The result as it was written.
    pub fn written_output(&self) -> &Type {
        self.boxing.as_ref().map_or(&self.output, |boxing| &boxing.written)
    }

    pub fn has_generic_args(&self) -> bool {
        self.args.iter().any(|arg| arg.lowered.is_some())
    }

    pub fn plain_name(&self) -> String {
        self.name.unraw().to_string()
    }

    /// The parameter that takes the class, if there is one.
    pub fn class_param(&self) -> Option<&PatType> {
        match &self.receiver {
            Receiver::Class(param) => param.as_deref(),
            Receiver::Instance(_) => None,
        }
    }
}

impl Arg {
    /// The name without `r#` or leading underscores, which is empty if the pattern is not a name.
    pub fn plain_name(&self) -> String {
        let name = self.name.as_ref().map(|name| name.unraw().to_string());
        name.unwrap_or_default().trim_start_matches('_').to_owned()
    }

    /// How it is passed, taking a reference that an `async fn`'s future keeps for a plain one.
    pub fn plain_mode(&self) -> Mode {
        Mode::split(&self.param.ty, |_| true)
    }

    /// The type that callers see.
    pub fn written_type(&self) -> &Type {
        self.lowered.as_ref().map_or(&self.param.ty, |lowered| &lowered.written)
    }

    /// The parameter as it was written.
    pub fn text(&self) -> String {
        let pattern = match &*self.param.pat {
            Pat::Ident(PatIdent {
                by_ref: None, mutability: None, subpat: None, ident, ..
            }) => ident.to_string(),
            pattern => text::of(pattern),
        };
        format!("{pattern}: {}", text::of_type(self.written_type()))
    }
}
