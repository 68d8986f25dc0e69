//! `msg_send!` and `try_msg_send!`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Error, Expr, Token, Type, parse_quote};

use crate::syntax::errors::Errors;
use crate::syntax::lifetimes::{self, Context, Spelled, Spelling};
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
    let method = format_ident!("{method}");
    let site = if result.is_some() { quote!(new) } else { quote!(discarding) };
    let result = result.unwrap_or_else(|| parse_quote!(()));
    types::check(&result, types::NO_OPAQUE_TYPES, errors);

    let inferred: Type = parse_quote!(_);
    let written: Vec<&Type> =
        args.iter().map(|arg| written_type(arg).unwrap_or(&inferred)).collect();
    let spelling = Spelling::of(&written, &result, &Context::default(), errors);
    let args = args.iter().zip(&spelling.params).map(|(arg, spelled)| match spelled.family {
        Some(_) => lend(arg, spelled),
        None => classify(arg),
    });
    let learn = types::learn(&result).filter(|_| !text::mentions(&result, "_"));
    let learn: TokenStream =
        learn.into_iter().chain(spelling.families().map(types::learn_family)).collect();
    let learn = if learn.is_empty() { quote!(__rt::learn_nothing) } else { quote!(|| { #learn }) };

    let to = Ident::new("to", Span::mixed_site().located_at(receiver.span()));
    let modes_value = quote!((#(#modes,)*));
    let (receiver, destination, params, result) = match &spelling.result {
        // As a method call, this borrows the object and not the variable that refers to it.
        Some(family) => (
            quote!((#receiver).__destination()),
            quote!(#to),
            quote!(__rt::Borrowing::<_, #family>::of(#modes_value)),
            quote!(()),
        ),
        // Through the trait, so that an error about the receiver quotes no fn of the runtime's.
        None => (
            quote!(&(#receiver)),
            quote!(__rt::Receiver::__destination(#to)),
            match spelling.may_borrow() {
                true => quote!(__rt::Borrowing::<_>::of(#modes_value)),
                false => modes_value,
            },
            quote!(#result),
        ),
    };
    let import = spelling.result.as_ref().map(|_| {
        quote!(
            use __rt::Receiver as _;
        )
    });
    // A `match` keeps the arguments' temporaries alive until the send returns.
    Ok(quote! {
        #import
        static __SITE: __rt::Site = __rt::Site::#site(#selector);
        match (#receiver, #(#args,)*) {
            (#to, #((#modes, #values),)*) => __SITE.#method::<_, #result>(
                #destination, __rt::Option::Some(#params), (#(#values,)*), #learn,
            ),
        }
    })
}

/// The type in `value as Type`, if it could have lifetimes, which no macro can infer.
fn written_type(arg: &Expr) -> Option<&Type> {
    match arg {
        Expr::Group(group) => written_type(&group.expr),
        Expr::Cast(cast) if !lifetimes::all_in(&cast.ty).is_empty() => Some(&cast.ty),
        _ => None,
    }
}

/// The mode and value of an argument whose type is written. Its named lifetimes are the message's
/// own, so the cast leaves them out.
fn lend(arg: &Expr, spelled: &Spelled) -> TokenStream {
    let mut arg = arg.clone();
    while let Expr::Group(group) = arg {
        arg = *group.expr;
    }
    if let Expr::Cast(cast) = &mut arg {
        lifetimes::elide(&mut cast.ty);
    }
    quote!((<#spelled>::NEW, #arg))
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
