//! Reads `#[encode(..)]`.

use proc_macro2::{Ident, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Data, DeriveInput, Error, LitStr, Meta, Path, Result, Token, WherePredicate};
use unicode_ident::{is_xid_continue, is_xid_start};

use super::form::Form;

/// Each option, with how it is written.
const OPTIONS: [(&str, &str); 3] = [
    ("name", "name = \"CName\""),
    ("bound", "bound(T: Trait)"),
    ("crate", "crate = path::to::objrt"),
];

/// What the user chose, where they chose anything.
#[derive(Default)]
pub struct Options {
    pub name: Option<String>,
    pub bounds: Option<Vec<WherePredicate>>,
    pub objrt: Option<Path>,
}

impl Options {
    pub fn parse(input: &DeriveInput, form: &Form, errors: &mut Vec<Error>) -> Self {
        let mut options = Self::default();
        for attr in input.attrs.iter().filter(|attr| is_ours(attr)) {
            let Meta::List(list) = &attr.meta else {
                let message = "expected options in parentheses: `#[encode(name = \"CName\")]`";
                errors.push(Error::new_spanned(attr, message));
                continue;
            };
            let parser = |input: ParseStream<'_>| options.parse_list(input, form, errors);
            let result = parser.parse2(list.tokens.clone());
            errors.extend(result.err());
        }
        for attr in inner_attributes(&input.data).filter(|attr| is_ours(attr)) {
            let message = "`#[encode]` applies to the whole type: move it next to `#[derive]`";
            errors.push(Error::new_spanned(attr, message));
        }
        options
    }

    /// Goes on after a bad option, so that one compile reports them all.
    fn parse_list(
        &mut self,
        input: ParseStream<'_>,
        form: &Form,
        errors: &mut Vec<Error>,
    ) -> Result<()> {
        while !input.is_empty() {
            errors.extend(self.parse_option(input, form).err());
            while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
                input.parse::<TokenTree>()?;
            }
        }
        Ok(())
    }

    fn parse_option(&mut self, input: ParseStream<'_>, form: &Form) -> Result<()> {
        let key = Ident::parse_any(input)
            .map_err(|error| Error::new(error.span(), "expected `name`, `bound` or `crate`"))?;
        let Some((option, usage)) = OPTIONS.into_iter().find(|(option, _)| key == option) else {
            return Err(unknown(&key));
        };
        let malformed = |_| Error::new(key.span(), format!("write this option as `{usage}`"));
        let repeated = match option {
            "name" => {
                let name = assigned(input, <LitStr as Parse>::parse).map_err(malformed)?;
                self.name.replace(tag(&name, form)?).is_some()
            }
            "bound" => {
                let bounds = predicates(input).map_err(malformed)?;
                self.bounds.replace(bounds).is_some()
            }
            _ => {
                let path = assigned(input, Path::parse_mod_style).map_err(malformed)?;
                self.objrt.replace(path).is_some()
            }
        };
        if repeated {
            let message = format!("`{key}` is given twice: remove one");
            return Err(Error::new(key.span(), message));
        }
        if !input.is_empty() && !input.peek(Token![,]) {
            return Err(input.error("expected a comma between options"));
        }
        Ok(())
    }
}

fn is_ours(attr: &Attribute) -> bool {
    attr.path().is_ident("encode")
}

fn inner_attributes(data: &Data) -> impl Iterator<Item = &Attribute> {
    let variants = match data {
        Data::Enum(data) => Some(&data.variants),
        Data::Struct(_) | Data::Union(_) => None,
    };
    let on_variants = variants.into_iter().flatten().flat_map(|v| &v.attrs);
    on_variants.chain(super::fields(data).into_iter().flat_map(|f| &f.attrs))
}

fn assigned<T>(input: ParseStream<'_>, value: fn(ParseStream<'_>) -> Result<T>) -> Result<T> {
    input.parse::<Token![=]>()?;
    value(input)
}

fn predicates(input: ParseStream<'_>) -> Result<Vec<WherePredicate>> {
    let content;
    syn::parenthesized!(content in input);
    // Parsed apart, or syn would report what a failure leaves over as a second error.
    let list = |input: ParseStream<'_>| input.parse_terminated(WherePredicate::parse, Token![,]);
    Ok(list.parse2(content.parse()?)?.into_iter().collect())
}

/// Checks that the type can have a tag, and that this one cannot be taken for encoding syntax.
fn tag(name: &LitStr, form: &Form) -> Result<String> {
    let tag = name.value();
    let is_identifier = tag.starts_with(|c| c == '_' || c == '$' || is_xid_start(c))
        && tag.chars().all(|c| c == '$' || is_xid_continue(c));
    let message = match form {
        Form::Enum(_) => "an enum is encoded as its integer, without a name: remove `name`",
        Form::Transparent => {
            "a transparent struct is encoded as its field, without a name: \
             remove `name`, or use `#[repr(C)]`"
        }
        Form::Struct | Form::Union if is_identifier || tag == "?" => return Ok(tag),
        Form::Struct | Form::Union => "expected a C identifier, or \"?\" for an anonymous type",
    };
    Err(Error::new(name.span(), message))
}

fn unknown(key: &Ident) -> Error {
    let written = key.to_string();
    let mut options = OPTIONS.into_iter();
    let message = match options.find(|(option, _)| strsim::osa_distance(option, &written) <= 2) {
        Some((_, usage)) => format!("unknown option `{key}`: did you mean `{usage}`?"),
        None => format!("unknown option `{key}`: expected `name`, `bound` or `crate`"),
    };
    Error::new(key.span(), message)
}
