//! `msg_send!`, `try_msg_send!` and `sel!`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Error, Expr, Token, Type};

use crate::syntax::errors::Errors;
use crate::syntax::types::{self, MAX_ARGS};
use crate::syntax::{selector, text};

const USAGE: &str = "`msg_send![receiver, name]` or `msg_send![receiver, name: argument, next: argument]`, \
                     with `=> Type` at the end for the result";

struct Send {
    receiver: Expr,
    selector: String,
    args: Vec<Expr>,
    result: Option<Type>,
}

impl Send {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let expected = |what: &str| input.error(format!("expected {what}; write {USAGE}"));
        if input.peek(Token![super]) && input.peek2(Token![,]) {
            return Err(input.error("`super` is a receiver only inside a method of an `#[objc_class]` or `#[objc_category]` block"));
        }
        if input.is_empty() {
            return Err(expected("a receiver"));
        }
        let receiver = input.parse()?;
        input.parse::<Token![,]>().map_err(|_| expected("a comma and a selector"))?;
        let first = Ident::parse_any(input).map_err(|_| expected("a selector"))?;
        let mut selector = first.unraw().to_string();
        let mut args = Vec::new();
        let is_done = || input.is_empty() || input.peek(Token![=>]);
        while input.parse::<Option<Token![:]>>()?.is_some() {
            selector.push(':');
            if is_done() || input.peek(Token![,]) {
                return Err(expected("an argument after the colon"));
            }
            args.push(input.parse::<Expr>()?);
            input.parse::<Option<Token![,]>>()?;
            if !is_done() && !input.peek(Token![:]) {
                let is_word = input.peek(Ident::peek_any) && input.peek2(Token![:]);
                let word = is_word.then(|| Ident::parse_any(input));
                selector += &word
                    .unwrap_or_else(|| Err(expected("a name and a colon before each argument")))?
                    .unraw()
                    .to_string();
            }
        }
        if args.is_empty() {
            input.parse::<Option<Token![,]>>()?;
        }
        if let Some(surplus) = args.get(MAX_ARGS) {
            return Err(Error::new_spanned(
                surplus,
                format!("a message has at most {MAX_ARGS} arguments; gather some in a struct"),
            ));
        }
        if !is_done() {
            return Err(expected("a colon before each argument"));
        }
        let result = input.parse::<Option<Token![=>]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self { receiver, selector, args, result })
    }
}

/// `method` is the `Site`'s method that sends.
pub fn send(method: &str, input: ParseStream, errors: &mut Errors) -> syn::Result<TokenStream> {
    let Send { receiver, selector, args, result } = Send::parse(input)?;
    let names = |prefix: &str| -> Vec<Ident> {
        (0..args.len())
            .map(|index| format_ident!("{prefix}{index}", span = Span::mixed_site()))
            .collect()
    };
    let (modes, values) = (names("mode"), names("value"));
    let to = Ident::new("to", Span::mixed_site().located_at(receiver.span()));
    let args = args.iter().map(classify);
    let method = format_ident!("{method}");

    let (site, learn) = match &result {
        Some(result) => {
            types::check_result(result, errors);
            let is_inferred = text::of(result)
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| word == "_");
            (quote!(new), types::learn(result).filter(|_| !is_inferred))
        }
        None => (quote!(discarding), None),
    };
    let result = result.map_or(quote!(()), |result| quote!(#result));
    let learn = learn.map_or(quote!(__rt::learn_nothing), |learn| quote!(|| { #learn }));
    // A `match` keeps the arguments' temporaries alive until the send returns.
    Ok(quote! {
        static __SITE: __rt::Site = __rt::Site::#site(#selector);
        match (&(#receiver), #(#args,)*) {
            (#to, #((#modes, #values),)*) => __SITE.#method::<_, #result>(#to, (#(#modes,)*), (#(#values,)*), #learn),
        }
    })
}

fn classify(arg: &Expr) -> TokenStream {
    let span = Span::mixed_site().located_at(arg.span());
    let is_variable = |name: &Ident| !name.to_string().starts_with(char::is_uppercase);
    match arg {
        // Passing a variable directly lets a `&mut` be reborrowed, as it would be in a call.
        Expr::Path(path) if path.path.get_ident().is_some_and(is_variable) => {
            quote_spanned!(span=> __rt::Classify::of(&#arg).pass(#arg))
        }
        _ => {
            quote_spanned!(span=> match (#arg,) { (value,) => __rt::Classify::of(&value).pass(value) })
        }
    }
}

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
    Ok(quote! {
        static __SEL: __rt::LazySel = __rt::LazySel::new(#name);
        __SEL.get()
    })
}
