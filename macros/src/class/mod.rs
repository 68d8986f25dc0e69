//! `#[objc_class]` on a struct.

pub mod derives;
mod expand;
mod parse;
mod property;
mod stand_in;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{DeriveInput, Type, Visibility};

use self::property::Property;
use crate::method::helpers::without_helpers;
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::generics::Generics;

pub struct Class {
    runtime: TokenStream,
    attrs: Attrs,
    /// What the struct's derives need on the field `base`.
    base_attrs: TokenStream,
    vis: Visibility,
    ident: Ident,
    generics: Generics,
    /// The name that the runtime knows it by.
    name: String,
    /// The `extends` option, without which the base is `Object`.
    superclass: Option<Type>,
    is_root: bool,
    is_unsendable: bool,
    fields: Vec<Field>,
}

pub struct Field {
    attrs: Attrs,
    vis: Visibility,
    ident: Ident,
    ty: Type,
    property: Option<Property>,
}

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let expansion = match errors.note(syn::parse2::<DeriveInput>(item.clone())) {
        Some(input) => {
            let class = Class::parse(options, &input, &mut errors);
            match errors.clean(|errors| parse::check_form(&input, errors)) {
                Some(()) => class.expand(&mut errors),
                None => class.stand_in(input, &errors.placeholder()),
            }
        }
        None => without_helpers(item),
    };
    quote!(#expansion #errors)
}
