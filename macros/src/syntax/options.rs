//! The options of an attribute: `name`, `name = value` or `name(value)`, separated by commas.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::Path;
use syn::parse::{Parse, ParseStream, Parser};

use super::errors::{Errors, nearest};
use super::tokens::is_punct;

/// An option, as it is written in full.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Known(pub &'static str);

impl Known {
    /// Its name, and what follows that.
    fn split(self) -> (&'static str, &'static str) {
        self.0.split_at(self.0.find([' ', '(']).unwrap_or(self.0.len()))
    }
}

pub const CRATE: Known = Known("crate = path");

pub struct Options(Vec<Given>);

struct Given {
    name: Ident,
    option: Known,
    value: TokenStream,
}

impl Options {
    /// `place` is the attribute, as a message should name it.
    pub fn parse(tokens: TokenStream, known: &[Known], place: &str, errors: &mut Errors) -> Self {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut options = Self(Vec::new());
        for tokens in split_at_commas(&tokens).filter(|tokens| !tokens.is_empty()) {
            match Given::parse(tokens, known, place, errors) {
                Some(Given { name, option, .. }) if options.flag(option).is_some() => {
                    errors.repeated(&name, &name);
                }
                given => options.0.extend(given),
            }
        }
        options
    }

    fn find(&self, option: Known) -> Option<&Given> {
        self.0.iter().find(|given| given.option == option)
    }

    pub fn flag(&self, option: Known) -> Option<&Ident> {
        self.find(option).map(|given| &given.name)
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
        let tokens = &self.find(option)?.value;
        let value = parse.parse2(tokens.clone()).ok();
        if value.is_none() {
            errors.add(tokens, format!("write `{}`", option.0));
        }
        value
    }

    /// The path to the crate `objrt`.
    pub fn objrt(&self, errors: &mut Errors) -> TokenStream {
        let path = self.value_with(CRATE, Path::parse_mod_style, errors);
        path.map_or(quote!(::objrt), Path::into_token_stream)
    }

    /// The path to the runtime's hidden module.
    pub fn runtime(&self, errors: &mut Errors) -> TokenStream {
        let objrt = self.objrt(errors);
        quote!(#objrt::__private)
    }
}

/// Leaves the commas of `Map<K, V>` alone.
fn split_at_commas(tokens: &[TokenTree]) -> impl Iterator<Item = &[TokenTree]> {
    let (mut depth, mut is_arrow) = (0, false);
    tokens.split(move |token| {
        depth += i32::from(is_punct(token, "<")) - i32::from(is_punct(token, ">") && !is_arrow);
        is_arrow = is_punct(token, "-");
        depth <= 0 && is_punct(token, ",")
    })
}

impl Given {
    /// A misspelt option still counts, so that its absence causes no further error.
    fn parse(
        tokens: &[TokenTree],
        known: &[Known],
        place: &str,
        errors: &mut Errors,
    ) -> Option<Self> {
        let all = || {
            let usages: Vec<String> =
                known.iter().map(|Known(usage)| format!("`{usage}`")).collect();
            format!("{place} takes {}", usages.join(", "))
        };
        let [TokenTree::Ident(name), rest @ ..] = tokens else {
            errors.add(quote!(#(#tokens)*), format!("expected an option; {}", all()));
            return None;
        };
        let meant = nearest(&name.to_string(), known.iter().map(|own| own.split().0));
        let Some(&option) = known.iter().find(|own| Some(own.split().0) == meant) else {
            errors.add(name, format!("unknown option `{name}`; {}", all()));
            return None;
        };
        let (meant, after_name) = option.split();
        let value = match (rest, after_name.chars().next()) {
            ([], None) => TokenStream::new(),
            ([TokenTree::Punct(eq), value @ ..], Some(' '))
                if eq.as_char() == '=' && !value.is_empty() =>
            {
                quote!(#(#value)*)
            }
            ([TokenTree::Group(list)], Some('(')) if list.delimiter() == Delimiter::Parenthesis => {
                list.stream()
            }
            _ => {
                errors.add(quote!(#(#tokens)*), format!("write `{}`", option.0));
                return None;
            }
        };
        if name != meant {
            errors.add(name, format!("unknown option `{name}`; did you mean `{meant}`?"));
        }
        Some(Self { name: name.clone(), option, value })
    }
}
