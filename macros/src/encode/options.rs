//! Reads `#[encode(..)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Data, DeriveInput, Error, LitStr, Meta, Result, Token, WherePredicate};

use super::form::Form;
use crate::syntax::errors::Errors;
use crate::syntax::options::{CRATE, Known, Options};
use crate::syntax::selector::is_identifier;

const NAME: Known = Known("name = \"CName\"");
const BOUND: Known = Known("bound(T: Trait)");

/// What the user chose, where they chose anything.
pub struct Choices {
    pub name: Option<String>,
    pub bounds: Option<Vec<WherePredicate>>,
    pub objrt: TokenStream,
}

impl Choices {
    pub fn parse(input: &DeriveInput, form: &Form, errors: &mut Errors) -> Self {
        let mut tokens = TokenStream::new();
        for attr in input.attrs.iter().filter(|attr| is_ours(attr)) {
            match &attr.meta {
                Meta::List(syn::MetaList { tokens: own, .. }) => tokens.extend(quote!(#own,)),
                _ => {
                    errors.add(attr, "write options in parentheses: `#[encode(name = \"CName\")]`")
                }
            }
        }
        for attr in inner_attributes(&input.data).filter(|attr| is_ours(attr)) {
            errors.add(attr, "`#[encode]` applies to the whole type; move it next to `#[derive]`");
        }
        let options = Options::parse(tokens, &[NAME, BOUND, CRATE], "`#[encode]`", errors);
        let name = options.value(NAME, errors);
        Self {
            name: name.and_then(|name| errors.note(tag(&name, form))),
            bounds: options.value_with(BOUND, predicates, errors),
            objrt: options.objrt(errors),
        }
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

fn predicates(input: ParseStream) -> Result<Vec<WherePredicate>> {
    Ok(input.parse_terminated(WherePredicate::parse, Token![,])?.into_iter().collect())
}

/// Checks that the type can have a tag, and that this one cannot be taken for encoding syntax.
fn tag(name: &LitStr, form: &Form) -> Result<String> {
    let tag = name.value();
    let message = match form {
        Form::Enum(_) => "an enum is encoded as its integer, without a name; remove `name`",
        Form::Transparent => {
            "a transparent struct is encoded as its field, without a name; \
             remove `name`, or use `#[repr(C)]`"
        }
        Form::Struct | Form::Union if is_identifier(&tag.replace('$', "_")) || tag == "?" => {
            return Ok(tag);
        }
        Form::Struct | Form::Union => "expected a C identifier, or \"?\" for an anonymous type",
    };
    Err(Error::new(name.span(), message))
}
