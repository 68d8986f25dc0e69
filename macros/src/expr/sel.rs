//! `sel!`.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Token};

use crate::syntax::errors::Errors;
use crate::syntax::selector;

pub fn sel(input: ParseStream, _: &mut Errors) -> syn::Result<TokenStream> {
    const USAGE: &str =
        "write a selector as `sel!(run)` or `sel!(note:level:)`; for text, call `Sel::new`";
    let tokens = input.fork().parse::<TokenStream>()?;
    let mut name = String::new();
    while !input.is_empty() {
        if input.parse::<Option<Token![:]>>()?.is_some() {
            name.push(':');
        } else if input.peek(Ident::peek_any) && (name.is_empty() || name.ends_with(':')) {
            name += &Ident::parse_any(input)?.unraw().to_string();
        } else {
            return Err(input.error(USAGE));
        }
    }
    selector::check(&name, name.matches(':').count())
        .map_err(|message| Error::new_spanned(tokens, message))?;
    Ok(selector::interned(name))
}
