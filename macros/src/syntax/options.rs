//! The options of an attribute: `name`, or `name = value`, separated by commas.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::Path;
use syn::parse::{Parse, ParseStream, Parser};

use super::errors::{Errors, nearest};

/// An option's name, and how it is written in full.
pub type Known = (&'static str, &'static str);

pub const CRATE: Known = ("crate", "crate = path");

pub struct Options(Vec<(Ident, Known, Option<TokenStream>)>);

impl Options {
    /// `place` completes "an option of …".
    pub fn parse(tokens: TokenStream, known: &[Known], place: &str, errors: &mut Errors) -> Self {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let is_comma =
            |token: &TokenTree| matches!(token, TokenTree::Punct(p) if p.as_char() == ',');
        let all = || {
            let usages: Vec<String> = known.iter().map(|(_, usage)| format!("`{usage}`")).collect();
            format!("{place} takes {}", usages.join(", "))
        };
        let mut options = Self(Vec::new());
        for option in tokens.split(is_comma).filter(|option| !option.is_empty()) {
            let [TokenTree::Ident(name), rest @ ..] = option else {
                errors.add(quote!(#(#option)*), format!("expected an option; {}", all()));
                continue;
            };
            let Some(&spec) = known.iter().find(|(known, _)| name == known) else {
                let advice = match nearest(&name.to_string(), known.iter().map(|own| own.0)) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => all(),
                };
                errors.add(name, format!("unknown option `{name}`; {advice}"));
                continue;
            };
            let value = match (rest, spec.1.contains('=')) {
                ([], false) => None,
                ([TokenTree::Punct(eq), value @ ..], true)
                    if eq.as_char() == '=' && !value.is_empty() =>
                {
                    Some(quote!(#(#value)*))
                }
                _ => {
                    errors.add(quote!(#(#option)*), format!("write `{}`", spec.1));
                    continue;
                }
            };
            if options.flag(spec).is_some() {
                errors.add(name, format!("`{name}` is given twice; remove one"));
                continue;
            }
            options.0.push((name.clone(), spec, value));
        }
        options
    }

    pub fn flag(&self, option: Known) -> Option<&Ident> {
        self.0.iter().find(|own| own.1 == option).map(|own| &own.0)
    }

    pub fn value<T: Parse>(&self, option: Known, errors: &mut Errors) -> Option<T> {
        self.value_with(option, T::parse, errors)
    }

    pub fn value_with<T>(
        &self,
        option: Known,
        parse: fn(ParseStream) -> syn::Result<T>,
        errors: &mut Errors,
    ) -> Option<T> {
        let tokens = self.0.iter().find(|own| own.1 == option)?.2.as_ref()?;
        let value = parse.parse2(tokens.clone()).ok();
        if value.is_none() {
            errors.add(tokens, format!("write `{}`", option.1));
        }
        value
    }

    /// The path to the runtime's hidden module.
    pub fn runtime(&self, errors: &mut Errors) -> TokenStream {
        match self.value_with(CRATE, Path::parse_mod_style, errors) {
            Some(path) => quote!(#path::__private),
            None => quote!(::objrt::__private),
        }
    }
}
