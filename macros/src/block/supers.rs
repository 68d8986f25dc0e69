//! Rewriting `super` in a method's body.
//!
//! It works on tokens, so that it reaches inside `format!` and other macros.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;

use super::special::Role;
use crate::syntax::errors::Errors;
use crate::syntax::types::regroup;

pub enum Use<'a> {
    /// `super.name(arguments)`
    Call { keyword: &'a Ident, name: &'a Ident, arguments: Group },
    /// `msg_send![super, ..]`
    Receiver { keyword: &'a Ident },
    /// `self.base.name(..)`, which stays as it is.
    ThroughBase { tokens: &'a [TokenTree], name: &'a Ident },
}

/// Replaces each use with what `rewrite` gives for it.
pub fn rewrite(group: &Group, rewrite: &mut impl FnMut(Use) -> TokenStream) -> Group {
    walk(group, false, rewrite)
}

fn walk(group: &Group, is_macro_call: bool, rewrite: &mut impl FnMut(Use) -> TokenStream) -> Group {
    use TokenTree::{Group as G, Ident as I, Punct as P};

    let tokens: Vec<TokenTree> = group.stream().into_iter().collect();
    let is = |token: &TokenTree, char| matches!(token, P(punct) if punct.as_char() == char);
    let is_call = |group: &Group| group.delimiter() == Delimiter::Parenthesis;
    let mut out = TokenStream::new();
    let mut at = 0;
    while at < tokens.len() {
        at += match &tokens[at..] {
            [I(keyword), dot, I(name), G(arguments), ..]
                if is(dot, '.') && is_call(arguments) && keyword == "super" =>
            {
                let arguments = walk(arguments, false, rewrite);
                out.extend(rewrite(Use::Call { keyword, name, arguments }));
                4
            }
            [I(keyword), comma, ..]
                if is_macro_call && at == 0 && is(comma, ',') && keyword == "super" =>
            {
                out.extend(rewrite(Use::Receiver { keyword }));
                1
            }
            [I(this), dot, I(base), dot2, I(name), G(arguments), ..]
                if is(dot, '.')
                    && is(dot2, '.')
                    && is_call(arguments)
                    && this == "self"
                    && base == "base" =>
            {
                out.extend(rewrite(Use::ThroughBase { tokens: &tokens[at..at + 5], name }));
                5
            }
            // A class declared inside the body has its own `super`.
            [pound, G(attr), rest @ ..] if is(pound, '#') && is_class_attribute(attr) => {
                let is_end = |token: &TokenTree| {
                    is(token, ';') || matches!(token, G(g) if g.delimiter() == Delimiter::Brace)
                };
                let len = 2 + rest.iter().position(is_end).map_or(0, |end| end + 1);
                out.extend(tokens[at..at + len].iter().cloned());
                len
            }
            [G(inner), ..] => {
                let follows_bang = at > 0 && is(&tokens[at - 1], '!');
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
    let is_ours = |token| matches!(token, TokenTree::Ident(name) if name == "objc_class" || name == "objc_category");
    attr.stream().into_iter().any(is_ours)
}

/// Makes the body of a fn with a mistake compile without being a method: `super` calls the fn itself.
pub fn neutralize(body: &Group, method: &Ident, takes_self: bool) -> Group {
    rewrite(body, &mut |found| match found {
        Use::Call { keyword, arguments, .. } => {
            let arguments = arguments.stream();
            let this = takes_self.then(|| quote_spanned!(keyword.span()=> self,));
            quote!(Self::#method(#this #arguments))
        }
        Use::Receiver { .. } => quote!(__rt::Option::None::<__rt::Class>),
        Use::ThroughBase { tokens, .. } => quote!(#(#tokens)*),
    })
}

pub fn forbid(body: &Group, role: Role, errors: &mut Errors) {
    rewrite(body, &mut |found| {
        if let Use::Call { keyword, .. } | Use::Receiver { keyword } = found {
            let advice = match role {
                Role::Load => "each class's runs on its own",
                Role::Dealloc => "the superclass's runs after it",
                Role::Constructor => "fill `base` with the superclass's constructor",
            };
            errors.add(keyword, format!("a `#[{}]` fn has no `super`: {advice}", role.attribute()));
        }
        TokenStream::new()
    });
}

/// Reports the uses of `super` and `self.base` in the method `name` that cannot be right.
pub fn check(body: &Group, method: &Ident, errors: &mut Errors) {
    let method = method.unraw();
    rewrite(body, &mut |found| {
        match found {
            Use::Call { name, .. } if name.unraw() != method => errors.add(
                name,
                format!("`super.` names the enclosing method, `{method}`; to send another, write `msg_send![super, ..]`"),
            ),
            Use::ThroughBase { tokens, name } if name.unraw() == method => errors.add(
                quote!(#(#tokens)*),
                format!("this sends the message to the same object, so it would recurse; write `super.{name}(..)`"),
            ),
            _ => {}
        }
        TokenStream::new()
    });
}
