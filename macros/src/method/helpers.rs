//! The attributes that mean something only inside the macros' items.

use proc_macro2::TokenStream;
use syn::Attribute;
use syn::parse::{ParseStream, Parser};

use super::hooks::HOOKS;
use crate::syntax::errors::{Errors, nearest};
use crate::syntax::tokens::without_attrs;

const METHOD_HELPERS: [&str; 9] = [
    "selector",
    "overrides",
    "optional",
    "export",
    "constructor",
    "load",
    "init",
    "dealloc",
    "tag",
];
const PARAM_HELPERS: [&str; 2] = ["cmd", "receiver"];

fn helper_names() -> impl Iterator<Item = &'static str> {
    let hooks = HOOKS.iter().map(|hook| hook.attribute);
    METHOD_HELPERS.into_iter().chain(hooks).chain(PARAM_HELPERS).chain(["property"])
}

/// A slip in a shorter name is as likely to be another crate's word.
const SHORTEST_SPELL_CHECKED: usize = 7;

/// The helper that `attr` is, or is a misspelling of.
///
/// In doubt it is left to the compiler, which knows what is imported, and suggests a helper itself
/// if nothing is. That goes for a longer word too, such as `initializer`.
pub fn helper_name(attr: &Attribute) -> Option<&'static str> {
    let name = attr.path().get_ident()?.to_string();
    let could_be_meant = |own: &&str| {
        own.len() >= SHORTEST_SPELL_CHECKED
            && name.len() >= SHORTEST_SPELL_CHECKED - 1
            && !name.starts_with(own)
    };
    let exact = helper_names().find(|&own| own == name);
    exact.or_else(|| nearest(&name, helper_names().filter(could_be_meant)))
}

/// Reports `attr` if it is misspelt, and gives the helper that was meant.
pub fn spell_check(attr: &Attribute, errors: &mut Errors) -> Option<&'static str> {
    let name = helper_name(attr)?;
    if !attr.path().is_ident(name) {
        errors.add(attr.path(), format!("unknown attribute; did you mean `#[{name}]`?"));
    }
    Some(name)
}

/// Reports any arguments of the helper `name`, and returns whether it has none.
pub fn check_bare(attr: &Attribute, name: &str, errors: &mut Errors) -> bool {
    let is_bare = attr.meta.require_path_only().is_ok();
    if !is_bare {
        errors.add(attr, format!("`#[{name}]` takes no arguments"));
    }
    is_bare
}

/// The first helper among the attributes that `item` starts with.
pub fn first_helper(item: &TokenStream) -> Option<Attribute> {
    let attrs =
        |input: ParseStream| Ok((Attribute::parse_outer(input)?, input.parse::<TokenStream>()?));
    attrs.parse2(item.clone()).ok()?.0.into_iter().find(|attr| helper_name(attr).is_some())
}

/// Removes the macros' own attributes, each of which would otherwise be a further error.
pub fn without_helpers(tokens: TokenStream) -> TokenStream {
    without_attrs(tokens, &helper_names().collect::<Vec<_>>())
}
