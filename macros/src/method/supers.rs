//! Rewriting `super` in a method's body.
//!
//! It works on tokens, so that it reaches inside `format!` and other macros.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

use super::Method;
use crate::syntax::errors::Errors;
use crate::syntax::text;
use crate::syntax::tokens::{is_punct, is_word, regroup, trees};

pub enum Use<'a> {
    /// `super.name(arguments)`
    Call { keyword: &'a Ident, name: &'a Ident, arguments: Group },
    /// `msg_send![super, ..]`
    Receiver { keyword: &'a Ident },
    /// `super.` and anything but a call. The keyword alone is replaced.
    Stray { keyword: &'a Ident },
    /// `self.base.name(..)`, which stays as it is.
    ThroughBase { tokens: &'a [TokenTree], name: &'a Ident },
}

/// Replaces each use with what `rewrite` gives for it.
pub fn rewrite(group: &Group, rewrite: &mut impl FnMut(Use) -> TokenStream) -> Group {
    // Most bodies have neither word, and printing one is far quicker than walking it.
    let text = group.to_string();
    match text.contains("super") || text.contains("base") {
        true => walk(group, false, rewrite),
        false => group.clone(),
    }
}

fn walk(group: &Group, is_macro_call: bool, rewrite: &mut impl FnMut(Use) -> TokenStream) -> Group {
    use TokenTree::{Group as G, Ident as I};

    let tokens = trees(group);
    let is_call = |group: &Group| group.delimiter() == Delimiter::Parenthesis;
    let mut out = TokenStream::new();
    let mut at = 0;
    while at < tokens.len() {
        at += match &tokens[at..] {
            [I(keyword), dot, I(name), G(arguments), ..]
                if is_punct(dot, ".") && is_call(arguments) && keyword == "super" =>
            {
                let arguments = walk(arguments, false, rewrite);
                out.extend(rewrite(Use::Call { keyword, name, arguments }));
                4
            }
            [I(keyword), dot, ..] if is_punct(dot, ".") && keyword == "super" => {
                out.extend(rewrite(Use::Stray { keyword }));
                1
            }
            [I(keyword), comma, ..]
                if is_macro_call && at == 0 && is_punct(comma, ",") && keyword == "super" =>
            {
                out.extend(rewrite(Use::Receiver { keyword }));
                1
            }
            [I(this), dot, I(base), dot2, I(name), G(arguments), ..]
                if is_punct(dot, ".")
                    && is_punct(dot2, ".")
                    && is_call(arguments)
                    && this == "self"
                    && base == "base" =>
            {
                out.extend(rewrite(Use::ThroughBase { tokens: &tokens[at..at + 5], name }));
                5
            }
            // A class declared inside the body has its own `super`.
            [pound, G(attr), rest @ ..] if is_punct(pound, "#") && is_class_attribute(attr) => {
                let is_end = |token: &TokenTree| {
                    is_punct(token, ";")
                        || matches!(token, G(g) if g.delimiter() == Delimiter::Brace)
                };
                let len = 2 + rest.iter().position(is_end).map_or(0, |end| end + 1);
                out.extend(tokens[at..at + len].iter().cloned());
                len
            }
            [G(inner), ..] => {
                let follows_bang = at > 0 && is_punct(&tokens[at - 1], "!");
                walk(inner, follows_bang, rewrite).to_tokens(&mut out);
                1
            }
            _ => {
                tokens[at].to_tokens(&mut out);
                1
            }
        };
    }
    regroup(group, out)
}

fn is_class_attribute(attr: &Group) -> bool {
    attr.stream().into_iter().any(|token| is_word(&token, ["objc_class", "objc_category"]))
}

/// Makes the body of a fn with a mistake compile without being a method.
pub fn neutralize(body: &Group, unknown: &TokenStream) -> Group {
    rewrite(body, &mut |found| match found {
        Use::Call { arguments, .. } => quote!((#unknown) #arguments),
        Use::Receiver { .. } | Use::Stray { .. } => quote!((#unknown)),
        Use::ThroughBase { tokens, .. } => quote!(#(#tokens)*),
    })
}

/// Reports the uses of `super` and `self.base` that cannot be right.
pub fn check(body: &Group, method: &Method, errors: &mut Errors) {
    let own = method.name.unraw();
    rewrite(body, &mut |found| {
        match found {
            Use::Call { name, .. } if name.unraw() != own => {}
            Use::Call { arguments, .. } => check_arity(&arguments, method, errors),
            Use::Stray { keyword } => {
                let message = format!(
                    "`super` can only be called, as `super.{own}(..)`; an inherited field is \
                     reached through `self`"
                );
                errors.add(keyword, message);
            }
            Use::ThroughBase { tokens, name } if name.unraw() == own => {
                let message = format!(
                    "this sends the message to the same object, so it would recurse; write \
                     `super.{name}(..)`"
                );
                errors.add(quote!(#(#tokens)*), message);
            }
            Use::ThroughBase { .. } | Use::Receiver { .. } => {}
        }
        // An enclosing call's arguments are still to be counted.
        quote!(super)
    });
}

/// A class method may pass its receiver on, as in `super.resolve(cls, sel)`. Gives that, if it is
/// there, and the arguments proper.
pub fn split_receiver(arguments: &Group, method: &Method) -> (Option<TokenTree>, TokenStream) {
    let mut tokens = arguments.stream().into_iter();
    if let Some(receiver) = method.class_param()
        && let Some(given) = parse_list(arguments.stream())
        && given.len() == method.args.len() + 1
        && text::of(&given[0]) == text::of(&receiver.pat)
    {
        return (tokens.next(), tokens.skip(1).collect());
    }
    (None, tokens.collect())
}

fn parse_list(tokens: TokenStream) -> Option<Punctuated<Expr, Token![,]>> {
    Punctuated::parse_terminated.parse2(tokens).ok()
}

fn check_arity(arguments: &Group, method: &Method, errors: &mut Errors) {
    let (_, arguments_alone) = split_receiver(arguments, method);
    if parse_list(arguments_alone).is_some_and(|given| given.len() != method.args.len()) {
        let (name, wanted) = (&method.name, text::count(method.args.len(), "argument"));
        let names =
            method.args.iter().map(|arg| arg.name.as_ref().map_or("..".into(), Ident::to_string));
        let names = names.collect::<Vec<_>>().join(", ");
        errors.add(arguments, format!("`{name}` takes {wanted}; write `super.{name}({names})`"));
    }
}
