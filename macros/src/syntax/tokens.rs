//! Work on bare tokens, where there is no syntax tree or it would cost too much.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Type;

/// The name under which an expansion imports the runtime's hidden module.
pub struct Runtime;

impl ToTokens for Runtime {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        Ident::new("__rt", Span::call_site()).to_tokens(tokens);
    }
}

pub trait Push {
    /// Like `extend`, which would fetch each token from the compiler only to send it back.
    fn push(&mut self, tokens: TokenStream);
}

impl Push for TokenStream {
    fn push(&mut self, tokens: TokenStream) {
        self.extend([tokens]);
    }
}

/// Whether `token` is one of the characters of `marks`.
pub fn is_punct(token: &TokenTree, marks: &str) -> bool {
    matches!(token, TokenTree::Punct(punct) if marks.contains(punct.as_char()))
}

pub fn is_word<'a>(token: &TokenTree, words: impl IntoIterator<Item = &'a str>) -> bool {
    let TokenTree::Ident(own) = token else { return false };
    let own = own.to_string();
    words.into_iter().any(|word| own == word)
}

/// A variable that the user's code can neither see nor shadow.
pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// A span for generated code, which errors will place at `span` and lints will know is a macro's.
pub fn generated_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// The same name, which lints will know is a macro's.
pub fn generated(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(generated_at(name.span()));
    name
}

/// The same tokens, which lints will know are a macro's.
pub fn all_generated(tokens: TokenStream) -> TokenStream {
    let mark = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &mut token {
            *group = regroup(group, all_generated(group.stream()));
        }
        // Its span is what says which crate it is.
        if !is_word(&token, ["$crate"]) {
            token.set_span(generated_at(token.span()));
        }
        token
    };
    tokens.into_iter().map(mark).collect()
}

pub fn trees(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

/// The `#![..]` attributes that `braces` start with, and the rest.
pub fn split_inner_attrs(braces: &Group) -> (TokenStream, Vec<TokenTree>) {
    let mut tokens = trees(braces);
    let is_attr = |attr: &&[TokenTree]| is_punct(&attr[0], "#") && is_punct(&attr[1], "!");
    let len = 3 * tokens.chunks_exact(3).take_while(is_attr).count();
    (tokens.drain(..len).collect(), tokens)
}

/// Removes the attributes with these names, at any depth.
pub fn without_attrs(tokens: TokenStream, names: &[&str]) -> TokenStream {
    let is_named = |group: &Group| {
        let first = group.stream().into_iter().next();
        group.delimiter() == Delimiter::Bracket
            && first.is_some_and(|first| is_word(&first, names.iter().copied()))
    };
    let mut kept = Vec::new();
    for token in tokens {
        let follows_pound = kept.last().is_some_and(|last| is_punct(last, "#"));
        match token {
            TokenTree::Group(group) if follows_pound && is_named(&group) => drop(kept.pop()),
            // A new group would lose the spans of its two delimiters.
            TokenTree::Group(group) if group.to_string().contains('#') => {
                kept.push(regroup(&group, without_attrs(group.stream(), names)).into())
            }
            token => kept.push(token),
        }
    }
    kept.into_iter().collect()
}

/// Writes `class` for each `Self`, so that the tokens mean the same outside the `impl`.
pub fn replace_self(tokens: TokenStream, class: &Type) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => class.to_token_stream(),
        TokenTree::Group(group) => {
            regroup(&group, replace_self(group.stream(), class)).into_token_stream()
        }
        token => token.into(),
    };
    tokens.into_iter().flat_map(replace).collect()
}

/// The same path, which errors will place at `span`.
pub fn respan(path: impl ToTokens, span: Span) -> TokenStream {
    let place = |mut token: TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    path.into_token_stream().into_iter().map(place).collect()
}

pub fn regroup(group: &Group, tokens: TokenStream) -> Group {
    let mut new = Group::new(group.delimiter(), tokens);
    new.set_span(group.span());
    new
}

/// A call's arguments as a tuple, which one argument is only with a comma after it.
pub fn as_tuple(arguments: &Group) -> Group {
    let mut values = arguments.stream();
    if values.clone().into_iter().last().is_some_and(|last| !is_punct(&last, ",")) {
        values.push(quote::quote!(,));
    }
    regroup(arguments, values)
}
