//! `imp!`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprClosure, Lifetime, Pat, PatType, ReturnType, Token, Type, parse_quote};

use crate::syntax::errors::Errors;
use crate::syntax::lifetimes::{Context, Spelling};
use crate::syntax::tokens::{Push, generated_at, local};
use crate::syntax::types::{self, NO_OPAQUE_TYPES};

const USAGE: &str = "`imp!` takes a closure whose first parameter is the receiver: \
                     `imp!(|this: &Person, x: i64| -> i64 { x })`, or `|cls: Class|` for a \
                     class method";

/// The parameters of the closure that the runtime calls, which has the user's body.
#[derive(Default)]
struct Params {
    receiver: TokenStream,
    receiver_lifetime: Option<Lifetime>,
    this: TokenStream,
    /// Those that are arguments of the message.
    args: Vec<PatType>,
    /// Statements that bind the user's patterns, so that they drop as parameters would.
    bindings: TokenStream,
}

impl Params {
    fn read_receiver(&mut self, PatType { attrs, pat, ty, .. }: &PatType, errors: &mut Errors) {
        let Some(reference) = types::borrow(ty) else {
            let this = local("this");
            (self.receiver, self.this) = (quote!(__rt::ClassData), quote!(#this));
            let class = quote!(<#ty as __rt::IsClassParameter>::of(#this));
            return self.bindings.push(quote!(#(#attrs)* let #pat = #class;));
        };
        if reference.mutability.is_some() {
            errors.add(ty, "objects are shared, so the receiver is a `&` reference; remove `mut`");
        }
        (self.receiver, self.this) = (reference.elem.to_token_stream(), quote!(#(#attrs)* #pat));
        self.receiver_lifetime.clone_from(&reference.lifetime);
    }

    fn read_param(&mut self, mut param: PatType, errors: &mut Errors) {
        if param.attrs.extract_if(.., |attr| attr.path().is_ident("cmd")).count() > 0 {
            let (PatType { attrs, pat, ty, .. }, cmd) = (param, local("__cmd"));
            let selector = quote!(<#ty as __rt::IsCmdParameter>::of(#cmd));
            return self.bindings.push(quote!(#(#attrs)* let #pat = #selector;));
        }
        types::check(&param.ty, NO_OPAQUE_TYPES, errors);
        let (PatType { attrs, pat, .. }, value) = (&param, arg_name(self.args.len()));
        self.bindings.push(match &**pat {
            // With no call, Clippy would say that binding `_name` has no effect.
            Pat::Ident(own) if own.by_ref.is_none() => {
                quote!(#(#attrs)* let #pat = ::core::convert::identity(#value);)
            }
            _ => quote!(let mut #value = #value; #(#attrs)* let #pat = #value;),
        });
        self.args.push(param);
    }
}

fn arg_name(index: usize) -> Ident {
    local(&format!("__arg{index}"))
}

pub fn imp(input: ParseStream, errors: &mut Errors) -> syn::Result<TokenStream> {
    if !(input.peek(Token![|]) || input.peek(Token![move]) || input.peek(Token![for])) {
        return Err(Error::new(input.span(), USAGE));
    }
    let start = input.span();
    let closure: ExprClosure = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    if closure.inputs.is_empty() {
        return Err(Error::new(start, USAGE));
    }

    let mut params = Params::default();
    for (position, input) in closure.inputs.iter().enumerate() {
        match input {
            Pat::Type(param) if position == 0 => params.read_receiver(param, errors),
            Pat::Type(param) => params.read_param(param.clone(), errors),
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
    written.inspect(|ty| types::check(ty, NO_OPAQUE_TYPES, errors));
    let result = written.cloned().unwrap_or_else(|| parse_quote!(_));

    let Params { receiver, receiver_lifetime, this, args, bindings } = params;
    types::check_count(&args, "method", errors);
    let receiver_lifetime = receiver_lifetime.as_ref();
    let context =
        Context { receiver: receiver_lifetime, result_may_hide: true, ..Context::default() };
    let arg_types: Vec<&Type> = args.iter().map(|arg| &*arg.ty).collect();
    let spelling = Spelling::of(&arg_types, &result, &context, errors);
    let modes: Vec<_> = spelling.params.iter().map(|param| &param.mode).collect();
    let learn = modes.iter().map(|mode| &mode.pointee).chain(written).filter_map(types::learn);
    let learn = learn.chain(spelling.families().map(types::learn_family));

    // The body goes in the runtime's own closure, because a closure that is written apart cannot
    // return a borrow of its parameters. It outlives this scope, so it could never borrow from it.
    let (names, cmd, body) = ((0..args.len()).map(arg_name), local("__cmd"), &closure.body);
    let body = match &**body {
        Expr::Block(body) if body.attrs.is_empty() && body.label.is_none() => {
            body.block.stmts.iter().map(ToTokens::to_token_stream).collect()
        }
        body => body.to_token_stream(),
    };
    let adapted = quote_spanned! {generated_at(closure.span())=>
        move |#this, (#(#names,)*), #cmd| { #bindings #body }
    };
    let message_types = spelling.types(&result);
    let mut imp = quote!(__rt::closure_imp::<#receiver, #message_types, _>(#adapted));
    if !spelling.borrows {
        imp = types::with_c_thunk(imp, || {
            // A probe needs a written type. If `()` is the wrong guess, its thunk goes unused.
            let result = written.map_or(quote!(()), ToTokens::to_token_stream);
            quote!((#(#modes,)*), #result)
        });
    }
    Ok(quote!(#(#learn)* #imp))
}
