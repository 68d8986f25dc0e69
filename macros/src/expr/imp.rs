//! `imp!`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Error, ExprClosure, Pat, PatType, ReturnType, Token, Type};

use crate::syntax::errors::Errors;
use crate::syntax::tokens::{generated_at, local};
use crate::syntax::types::{self, Mode};

const USAGE: &str = "`imp!` takes a closure whose first parameter is the receiver: \
                     `imp!(|this: &Person, x: i64| -> i64 { x })`, or `|cls: Class|` for a \
                     class method";

/// How the runtime's arguments reach the user's closure.
#[derive(Default)]
struct Adapter {
    receiver: TokenStream,
    /// The parameters that are arguments of the message.
    args: Vec<PatType>,
    modes: Vec<Mode>,
    bindings: Vec<Ident>,
    passed: Vec<TokenStream>,
}

impl Adapter {
    fn read_receiver(&mut self, ty: &Type, errors: &mut Errors) {
        let this = local("this");
        let Some(reference) = types::borrow(ty) else {
            self.receiver = quote!(__rt::ClassData);
            return self.passed.push(quote!(<#ty as __rt::IsClassParameter>::of(#this)));
        };
        if reference.mutability.is_some() {
            errors.add(ty, "objects are shared, so the receiver is a `&` reference; remove `mut`");
        }
        self.receiver = reference.elem.to_token_stream();
        self.passed.push(this.into_token_stream());
    }

    fn read_param(&mut self, param: &mut PatType, errors: &mut Errors) {
        let is_cmd = param.attrs.extract_if(.., |attr| attr.path().is_ident("cmd")).count() > 0;
        types::bound_borrowed_dyn(&mut param.ty);
        let (ty, cmd) = (&param.ty, local("cmd"));
        if is_cmd {
            return self.passed.push(quote!(<#ty as __rt::IsCmdParameter>::of(#cmd)));
        }
        let binding = local(&format!("__arg{}", self.modes.len()));
        self.modes.push(Mode::of(ty, errors));
        self.passed.push(binding.to_token_stream());
        self.bindings.push(binding);
        self.args.push(param.clone());
    }
}

pub fn imp(input: ParseStream, errors: &mut Errors) -> syn::Result<TokenStream> {
    if !(input.peek(Token![|]) || input.peek(Token![move])) {
        return Err(Error::new(input.span(), USAGE));
    }
    let start = input.span();
    let mut closure: ExprClosure = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    if closure.inputs.is_empty() {
        return Err(Error::new(start, USAGE));
    }
    // It outlives this scope, so it could never borrow from it.
    closure.capture.get_or_insert(Token![move](start));

    let mut adapter = Adapter::default();
    for (position, input) in closure.inputs.iter_mut().enumerate() {
        match input {
            Pat::Type(param) if position == 0 => adapter.read_receiver(&param.ty, errors),
            Pat::Type(param) => adapter.read_param(param, errors),
            _ => errors.add(
                input,
                "the runtime checks a message's types, so write this parameter's: `name: Type`",
            ),
        }
    }
    let written = match &closure.output {
        ReturnType::Type(_, ty) => Some(&**ty),
        ReturnType::Default => None,
    };
    written.inspect(|ty| types::check_result(ty, errors));
    let result = written.map_or(quote!(_), ToTokens::to_token_stream);

    let Adapter { receiver, args, modes, bindings, passed } = adapter;
    types::check_count(args, "method", errors);
    let learn = modes.iter().map(|mode| &mode.pointee).chain(written).filter_map(types::learn);
    let (this, cmd, body) = (local("this"), local("cmd"), local("body"));
    let adapted = quote_spanned! {generated_at(closure.span())=>
        move |#this, (#(#bindings,)*), #cmd| #body(#(#passed),*)
    };
    let imp = quote!(__rt::closure_imp::<#receiver, (#(#modes,)*), #result, _>(#adapted));
    let imp = types::with_c_thunk(imp, || {
        // A probe needs a type that is written. If `()` is the wrong guess, its thunk goes unused.
        let result = written.map_or(quote!(()), ToTokens::to_token_stream);
        quote!((#(#modes,)*), #result)
    });
    Ok(quote! {
        #(#learn)*
        let #body = #closure;
        #imp
    })
}
