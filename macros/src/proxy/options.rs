//! What the attribute's parentheses say.

use proc_macro2::{Ident, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token, TraitItem, TypeParamBound, braced, token};

use crate::syntax::errors::Errors;
use crate::syntax::options::{CRATE, Known, Options};

const REMOTE: Known = Known("remote = path::Trait");
const INHERITS: Known = Known("inherits(Supertrait { fn name(&self); })");
const DEFINES: Known = Known("defines(fn name() {})");
const UNSENDABLE: Known = Known("unsendable");

pub struct ProxyOptions {
    pub objrt: TokenStream,
    pub name: Ident,
    pub remote: Option<Path>,
    pub inherits: Vec<Listing>,
    /// Items that the handle has as they are written here.
    pub defines: Vec<TraitItem>,
    pub unsendable: Option<Ident>,
}

/// One entry of `inherits`.
pub struct Listing {
    pub attrs: Vec<Attribute>,
    pub path: Path,
    pub supertraits: Vec<TypeParamBound>,
    /// `None` if the proxy implements the trait some other way.
    pub items: Option<Vec<TraitItem>>,
}

impl ProxyOptions {
    pub fn parse(tokens: TokenStream, errors: &mut Errors) -> Option<Self> {
        let name_and_rest = |input: ParseStream| {
            let name = input.parse()?;
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
            Ok((name, input.parse()?))
        };
        let usage = "the attribute starts with the proxy's name: `#[objc_proxy(RepoProxy)]`";
        let parsed = name_and_rest.parse2(tokens.clone());
        let (name, rest) =
            errors.note(parsed.map_err(|_| syn::Error::new_spanned(tokens, usage)))?;
        let known = [REMOTE, INHERITS, DEFINES, UNSENDABLE, CRATE];
        let options = Options::parse(rest, &known, "`#[objc_proxy]`", errors);
        Some(Self {
            objrt: options.objrt(errors),
            name,
            remote: options.value(REMOTE, errors),
            inherits: options.value_with(INHERITS, listings, errors).unwrap_or_default(),
            defines: options.value_with(DEFINES, items, errors).unwrap_or_default(),
            unsendable: options.flag(UNSENDABLE).cloned(),
        })
    }
}

fn items(input: ParseStream) -> syn::Result<Vec<TraitItem>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
}

fn listings(input: ParseStream) -> syn::Result<Vec<Listing>> {
    let listing = |input: ParseStream| {
        let (attrs, path) = (Attribute::parse_outer(input)?, input.parse()?);
        let mut listing = Listing { attrs, path, supertraits: Vec::new(), items: None };
        if input.parse::<Option<Token![:]>>()?.is_some() {
            listing
                .supertraits
                .extend(Punctuated::<TypeParamBound, Token![+]>::parse_separated_nonempty(input)?);
        }
        if input.peek(token::Brace) {
            let contents;
            braced!(contents in input);
            listing.items = Some(items(&contents)?);
        }
        Ok(listing)
    };
    Ok(input.parse_terminated(listing, Token![,])?.into_iter().collect())
}
