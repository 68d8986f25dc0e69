//! Sending each attribute's item to the right expander, by what kind of item it is.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use crate::block::{self, Macro};
use crate::method::helpers::without_helpers;
use crate::syntax::errors::Errors;
use crate::{class, protocol, proxy};

pub fn objc_class(options: TokenStream, item: TokenStream) -> TokenStream {
    let keyword = keyword(&item);
    let message = match keyword.as_ref().map(Ident::to_string).as_deref() {
        Some("struct" | "enum" | "union") => return class::expand(options, item),
        Some("impl") => return block::expand(Macro::Class, options, item),
        Some("trait") => "for a trait, write `#[objc_protocol]`",
        _ => "`#[objc_class]` goes on a struct, or on its `impl` block",
    };
    misplaced(keyword, message, item)
}

pub fn objc_category(options: TokenStream, item: TokenStream) -> TokenStream {
    match keyword(&item) {
        Some(keyword) if keyword == "impl" => block::expand(Macro::Category, options, item),
        other => misplaced(other, "`#[objc_category]` goes on an `impl` block of a class", item),
    }
}

pub fn objc_protocol(options: TokenStream, item: TokenStream) -> TokenStream {
    let message = match keyword(&item) {
        Some(keyword) if keyword == "trait" => return protocol::expand(options, item),
        Some(keyword) if keyword == "impl" => "to implement a protocol, write `#[objc_class]` here",
        _ => "`#[objc_protocol]` goes on a trait",
    };
    misplaced(keyword(&item), message, item)
}

pub fn objc_proxy(options: TokenStream, item: TokenStream) -> TokenStream {
    match keyword(&item) {
        Some(keyword) if keyword == "trait" => proxy::expand(options, item),
        other => misplaced(other, "`#[objc_proxy]` goes on a trait", item),
    }
}

/// An attribute that only those above understand, found outside them.
pub fn stray(name: &str, item: TokenStream) -> TokenStream {
    let place = match name {
        "optional" => "a protocol; put `#[objc_protocol]` above the trait",
        "load" => {
            "a class; put the fn in an `impl` block that has `#[objc_class]` above it, or \
             `#[objc_category(Name)]` if the class is another crate's"
        }
        _ => "a class; put the fn in an `impl` block that has `#[objc_class]` above it",
    };
    let message = format!("`#[{name}]` goes on a method of {place}");
    let error = syn::Error::new(Span::call_site(), message).into_compile_error();
    let item = without_helpers(item);
    quote!(#item #error)
}

/// The word that says what kind of item this is.
fn keyword(item: &TokenStream) -> Option<Ident> {
    item.clone().into_iter().find_map(|token| match token {
        TokenTree::Ident(word) if word != "pub" && word != "unsafe" => Some(word),
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => keyword(&group.stream()),
        _ => None,
    })
}

fn misplaced(keyword: Option<Ident>, message: &str, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    errors.add(keyword, message);
    let item = without_helpers(item);
    quote!(#item #errors)
}
