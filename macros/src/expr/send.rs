//! `msg_send!` and `try_msg_send!`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Error, Expr, Token, Type};

use crate::syntax::errors::Errors;
use crate::syntax::tokens::local;
use crate::syntax::{text, types};

const USAGE: &str = "`msg_send![object, run]` or `msg_send![object, note: a, level: b => Type]`";

struct Message {
    receiver: Expr,
    selector: String,
    args: Vec<Expr>,
    result: Option<Type>,
}

/// A cursor that words its own errors, and keeps them on the user's tokens.
struct Reader<'a> {
    input: ParseStream<'a>,
    /// Of the last token, where an error goes if something is missing after it.
    end: Span,
}

impl Reader<'_> {
    fn expected(&self, what: &str) -> Error {
        let span = if self.input.is_empty() { self.end } else { self.input.span() };
        Error::new(span, format!("expected {what}; write {USAGE}"))
    }

    fn is_at_result(&self) -> bool {
        self.input.is_empty() || self.input.peek(Token![=>])
    }

    fn skip_comma(&self) -> syn::Result<()> {
        self.input.parse::<Option<Token![,]>>().map(drop)
    }

    fn receiver(&self) -> syn::Result<Expr> {
        let input = self.input;
        if input.peek(Token![super]) && input.peek2(Token![,]) {
            return Err(input.error(
                "`super` is a receiver only inside a method of an `#[objc_class]` or \
                 `#[objc_category]` block",
            ));
        }
        if input.is_empty() {
            return Err(self.expected("a receiver"));
        }
        let receiver = input.parse()?;
        input.parse::<Token![,]>().map_err(|_| self.expected("a comma and a selector"))?;
        Ok(receiver)
    }

    fn word(&self, what: &str) -> syn::Result<String> {
        let word = Ident::parse_any(self.input).map_err(|_| self.expected(what))?;
        Ok(word.unraw().to_string())
    }

    /// The selector, and the arguments between its words.
    fn message(&self) -> syn::Result<(String, Vec<Expr>)> {
        const KEYWORD: &str = "a name and a colon before each argument";
        let (input, mut selector, mut args) = (self.input, self.word("a selector")?, Vec::new());
        while input.parse::<Option<Token![:]>>()?.is_some() {
            selector.push(':');
            if self.is_at_result() || input.peek(Token![,]) {
                return Err(self.expected("an argument after the colon"));
            }
            args.push(input.parse::<Expr>()?);
            self.skip_comma()?;
            if !self.is_at_result() && !input.peek(Token![:]) {
                if !input.peek2(Token![:]) {
                    return Err(self.expected(KEYWORD));
                }
                selector += &self.word(KEYWORD)?;
            }
        }
        self.skip_comma()?;
        Ok((selector, args))
    }

    fn result(&self) -> syn::Result<Option<Type>> {
        let input = self.input;
        if input.peek(Token![->]) {
            return Err(self.expected("`=>` before the result's type"));
        } else if !self.is_at_result() {
            return Err(self.expected("a colon before each argument"));
        } else if input.parse::<Option<Token![=>]>>()?.is_none() {
            return Ok(None);
        }
        let result = input.parse().map_err(|_| self.expected("the result's type"))?;
        self.skip_comma()?;
        Ok(Some(result))
    }
}

impl Message {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let last = input.cursor().token_stream().into_iter().last();
        let reader = Reader { input, end: last.map_or(Span::call_site(), |last| last.span()) };
        let (receiver, (selector, args)) = (reader.receiver()?, reader.message()?);
        Ok(Self { receiver, selector, args, result: reader.result()? })
    }
}

pub fn msg_send(input: ParseStream, errors: &mut Errors) -> syn::Result<TokenStream> {
    send("msg_send", input, errors)
}

pub fn try_msg_send(input: ParseStream, errors: &mut Errors) -> syn::Result<TokenStream> {
    send("try_msg_send", input, errors)
}

/// `method` is the `Site`'s method that sends.
fn send(method: &str, input: ParseStream, errors: &mut Errors) -> syn::Result<TokenStream> {
    let Message { receiver, selector, args, result } = Message::parse(input)?;
    types::check_count(&args, "message", errors);
    let names = |prefix: &str| -> Vec<Ident> {
        (0..args.len()).map(|index| local(&format!("{prefix}{index}"))).collect()
    };
    let (modes, values) = (names("mode"), names("value"));
    let to = Ident::new("to", Span::mixed_site().located_at(receiver.span()));
    // Through the trait, so that an error about the receiver quotes no fn of the runtime's.
    let destination = quote!(&__rt::Receiver::__destination(#to));
    let args = args.iter().map(classify);
    let method = format_ident!("{method}");

    let (site, learn) = match &result {
        Some(result) => {
            types::check_result(result, errors);
            let is_inferred = text::mentions(result, "_");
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
            (#to, #((#modes, #values),)*) =>
                __SITE.#method::<_, #result>(#destination, (#(#modes,)*), (#(#values,)*), #learn),
        }
    })
}

fn classify(arg: &Expr) -> TokenStream {
    let span = Span::mixed_site().located_at(arg.span());
    let is_variable = |name: &Ident| !name.to_string().starts_with(char::is_uppercase);
    match arg {
        // A `macro_rules!` macro's `$arg:expr`.
        Expr::Group(group) => classify(&group.expr),
        // Passing a variable directly lets a `&mut` be reborrowed, as it would be in a call.
        Expr::Path(path) if path.path.get_ident().is_some_and(is_variable) => {
            quote_spanned!(span=> __rt::Classify::of(&#arg).pass(#arg))
        }
        _ => quote_spanned! {span=>
            match (#arg,) { (value,) => __rt::Classify::of(&value).pass(value) }
        },
    }
}
