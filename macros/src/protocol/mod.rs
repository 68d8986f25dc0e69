//! `#[objc_protocol]`.

mod defaults;
mod expand;
mod parse;
mod supertraits;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemTrait, Path};

use crate::method::Method;
use crate::method::helpers::without_helpers;
use crate::syntax::errors::Errors;
use crate::syntax::generics::Generics;

struct Protocol {
    runtime: TokenStream,
    /// The trait as it was written, less its items.
    header: ItemTrait,
    generics: Generics,
    /// Protocols and traits of std's, which only the compiler can tell apart.
    supertraits: Vec<Path>,
    methods: Vec<Method>,
    /// In place of the fns with mistakes.
    stand_ins: Vec<TokenStream>,
}

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let expansion = match Protocol::parse(options, item.clone(), &mut errors) {
        Some(protocol) => protocol.expand(),
        None => without_helpers(item),
    };
    quote!(#expansion #errors)
}
