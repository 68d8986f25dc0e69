//! Reading `#[repr]`.

use proc_macro2::Ident;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

/// The names in `attr`, if it is a `repr`. The compiler reports a malformed one itself.
pub fn hints(attr: &Attribute) -> Vec<Ident> {
    let parse = || attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok();
    let hints = attr.path().is_ident("repr").then(parse).flatten().unwrap_or_default();
    hints.iter().filter_map(|hint| hint.path().get_ident().cloned()).collect()
}
