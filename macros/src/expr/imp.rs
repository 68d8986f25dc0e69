//! `imp!`.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Error, ExprClosure, Pat, ReturnType};

use crate::syntax::errors::Errors;
use crate::syntax::types::{self, MAX_ARGS, Mode};

const USAGE: &str = "`imp!` takes a closure whose first parameter is the receiver: \
                     `imp!(|this: &Person, x: i64| -> i64 { x })`, or `|cls: Class|` for a class method";

pub fn imp(input: ParseStream, errors: &mut Errors) -> syn::Result<TokenStream> {
    let start = input.span();
    if !(input.peek(syn::Token![|]) || input.peek(syn::Token![move])) {
        return Err(Error::new(start, USAGE));
    }
    let mut closure: ExprClosure = input.parse()?;
    input.parse::<Option<syn::Token![,]>>()?;
    // It outlives this scope, so it could never borrow from it.
    closure.capture.get_or_insert_default();

    let (this, cmd) = (
        format_ident!("this", span = Span::mixed_site()),
        format_ident!("cmd", span = Span::mixed_site()),
    );
    let mut receiver = None;
    let (mut modes, mut bindings, mut passed) = (Vec::new(), Vec::new(), Vec::new());
    for (position, input) in closure.inputs.iter_mut().enumerate() {
        let Pat::Type(param) = input else {
            errors.add(
                input,
                "the runtime checks a message's types, so write this parameter's: `name: Type`",
            );
            continue;
        };
        let is_cmd = param.attrs.extract_if(.., |attr| attr.path().is_ident("cmd")).count() > 0;
        let span = Span::call_site().located_at(param.ty.span());
        if position == 0 {
            let (ty, argument) = match types::borrow(&param.ty) {
                Some(own) if own.mutability.is_none() => (own.elem.clone(), quote!(#this)),
                Some(_) => {
                    return Err(Error::new_spanned(
                        &param.ty,
                        "objects are shared, so the receiver is a `&` reference; remove `mut`",
                    ));
                }
                None => (
                    syn::parse_quote!(__rt::ClassData),
                    quote_spanned!(span=> __rt::ClassData::handle(#this)),
                ),
            };
            receiver = Some(ty);
            passed.push(argument);
        } else if is_cmd {
            passed.push(quote_spanned!(span=> #cmd));
        } else if modes.len() == MAX_ARGS {
            return Err(Error::new_spanned(
                param,
                format!("a method takes at most {MAX_ARGS} arguments; gather some in a struct"),
            ));
        } else {
            let binding = format_ident!("arg{position}", span = Span::mixed_site());
            modes.push(Mode::of(&param.ty, errors));
            passed.push(quote!(#binding));
            bindings.push(binding);
        }
    }
    if closure.inputs.is_empty() {
        return Err(Error::new(start, USAGE));
    }
    let written = match &closure.output {
        ReturnType::Type(_, ty) => Some(&**ty),
        ReturnType::Default => None,
    };
    written.inspect(|ty| types::check_result(ty, errors));
    let result = written.map_or(quote!(_), |ty| quote!(#ty));
    let learn = modes.iter().map(|mode| &mode.pointee).chain(written).filter_map(types::learn);
    let body = format_ident!("body", span = Span::mixed_site());
    Ok(quote! {
        #(#learn)*
        let #body = #closure;
        __rt::closure_imp::<#receiver, (#(#modes,)*), #result, _>(
            move |#this, (#(#bindings,)*), #cmd| #body(#(#passed),*),
        )
    })
}
