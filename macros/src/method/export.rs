//! The options of `#[export(..)]`, on a method and on its parameters.

use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Expr, LitStr, Meta};

use super::Method;
use crate::syntax::errors::Errors;
use crate::syntax::options::{Known, Options};
use crate::syntax::tokens::{generated_at, is_punct, is_word};

const NAME: Known = Known("name = \"name\"");
const RENAME_ALL: Known = Known("rename_all = \"camelCase\"");
const DEFAULT: Known = Known("default = value");

/// Given the text so far and a word, what to add to the text.
type Join = fn(&str, &str) -> String;

/// serde's name for each way to join words.
const CASES: [(&str, Join); 5] = [
    ("camelCase", |text, word| if text.is_empty() { word.into() } else { capitalized(word) }),
    ("PascalCase", |_, word| capitalized(word)),
    ("snake_case", |text, word| joined(text, "_", word)),
    ("kebab-case", |text, word| joined(text, "-", word)),
    ("SCREAMING_SNAKE_CASE", |text, word| joined(text, "_", &word.to_uppercase())),
];

fn capitalized(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}

fn joined(text: &str, mark: &str, word: &str) -> String {
    format!("{}{word}", if text.is_empty() { "" } else { mark })
}

/// What JSON callers see of a method.
#[derive(Clone, Default)]
pub struct Exported {
    pub name: String,
    params: Vec<(String, Option<Expr>)>,
    /// Whether any of it differs from the fn.
    has_options: bool,
}

fn options(attr: &Attribute, known: &[Known], place: &str, errors: &mut Errors) -> Options {
    let tokens: Vec<TokenTree> = match &attr.meta {
        Meta::List(list) => list.tokens.clone().into_iter().collect(),
        Meta::Path(_) => Vec::new(),
        Meta::NameValue(_) => {
            errors.add(attr, format!("write `#[export({})]`", NAME.0));
            Vec::new()
        }
    };
    let spelled_out = tokens.split(|token| is_punct(token, ",")).map(|option| match option {
        [word] if is_word(word, ["default"]) => {
            quote_spanned!(word.span()=> #word = ::core::default::Default::default())
        }
        _ => quote!(#(#option)*),
    });
    Options::parse(quote!(#(#spelled_out),*), known, place, errors)
}

fn given_name(options: &Options, errors: &mut Errors) -> Option<String> {
    let name = options.value::<LitStr>(NAME, errors)?;
    if name.value().is_empty() || name.value().contains(char::is_control) {
        errors.add(&name, "a name cannot be empty, or have control characters");
    }
    Some(name.value())
}

impl Method {
    pub(super) fn read_export(&mut self, errors: &mut Errors) {
        let Some(attr) = &self.export else {
            for attr in self.args.iter().flat_map(|arg| &arg.export) {
                errors.add(attr, "this is for a parameter of an `#[export]` method");
            }
            return;
        };
        let own = options(attr, &[NAME, RENAME_ALL], "`#[export]` on a method", errors);
        let case = own.value::<LitStr>(RENAME_ALL, errors).and_then(|written| {
            let case = CASES.iter().find(|case| case.0 == written.value());
            if case.is_none() {
                errors.add(written, format!("write one of {:?}", CASES.map(|case| case.0)));
            }
            case
        });
        let in_case = |name: String| match case {
            Some((_, join)) => (name.split('_').filter(|word| !word.is_empty()))
                .fold(String::new(), |text, word| format!("{text}{}", join(&text, word))),
            None => name,
        };
        let mut params: Vec<(String, _)> = Vec::new();
        for arg in &self.args {
            let place = "`#[export]` on a parameter";
            let own = arg.export.first().map(|attr| options(attr, &[NAME, DEFAULT], place, errors));
            arg.export.iter().skip(1).for_each(|attr| errors.repeated(attr, "#[export]"));
            let name = own.as_ref().and_then(|own| given_name(own, errors));
            let name = name.unwrap_or_else(|| in_case(arg.plain_name()));
            if !name.is_empty() && params.iter().any(|earlier| earlier.0 == name) {
                errors.add(&arg.param.pat, format!("another parameter is exported as `{name}`"));
            }
            params.push((name, own.and_then(|own| own.value(DEFAULT, errors))));
        }
        self.exported = Exported {
            name: given_name(&own, errors).unwrap_or_else(|| in_case(self.plain_name())),
            params,
            has_options: !matches!(attr.meta, Meta::Path(_))
                || self.args.iter().any(|arg| !arg.export.is_empty()),
        };
    }

    /// The call that gives the method's descriptor its options, if it has any.
    pub fn export_options(&self) -> Option<TokenStream> {
        let Exported { name, params, has_options } = &self.exported;
        let params = std::iter::zip(params, &self.args).map(|((name, default), arg)| {
            let Some(default) = default else { return quote!((#name, __rt::Option::None)) };
            let (mode, source) = (&arg.mode, source_of(default));
            let make = quote_spanned!(generated_at(default.span())=> <#mode as __rt::HasDefaultArgument>::decoded(#default));
            quote!((#name, __rt::Option::Some(__rt::DefaultArgument { source: #source, make: || #make })))
        });
        let options = quote!(__rt::ExportOptions { name: #name, params: &[#(#params),*] });
        has_options.then(|| quote!(.with_export_options(&const { #options })))
    }
}

fn source_of(default: &Expr) -> String {
    let text = crate::syntax::text::of(default).replace("::core::default::", "");
    text.trim_start().to_owned()
}
