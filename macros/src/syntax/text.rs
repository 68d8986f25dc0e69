//! Tokens as a person would write them, for messages and introspection.

use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Type, TypePath};

pub fn of(tokens: impl ToTokens) -> String {
    let mut text = String::new();
    write(tokens.into_token_stream(), &mut text);
    text
}

/// Like [`of`], but much quicker for a type of one word, as most are.
pub fn of_type(ty: &Type) -> String {
    match ty {
        Type::Path(TypePath { qself: None, path, .. }) => {
            path.get_ident().map_or_else(|| of(ty), Ident::to_string)
        }
        _ => of(ty),
    }
}

/// Whether `word` is one of the identifiers in `ty`.
pub fn mentions(ty: &Type, word: &str) -> bool {
    of_type(ty).split(|c: char| !c.is_alphanumeric() && c != '_').any(|own| own == word)
}

pub fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

fn write(tokens: TokenStream, text: &mut String) {
    let mut after_joint = false;
    for token in tokens {
        let ends_in_word = text.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        match &token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket => (if ends_in_word { " [" } else { "[" }, "]"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::None => ("", ""),
                };
                text.push_str(open);
                write(group.stream(), text);
                text.truncate(text.trim_end().len());
                text.push_str(close);
            }
            TokenTree::Punct(punct) => {
                let is_alone = punct.spacing() == Spacing::Alone && !after_joint;
                match punct.as_char() {
                    c @ (',' | ';') => text.extend([c, ' ']),
                    ':' if is_alone => text.push_str(": "),
                    c @ ('+' | '=') => text.extend([' ', c, ' ']),
                    '-' => text.push_str(" -"),
                    '>' if text.ends_with('-') => text.push_str("> "),
                    c => text.push(c),
                }
            }
            word => {
                if ends_in_word {
                    text.push(' ');
                }
                text.push_str(&word.to_string());
            }
        }
        after_joint = matches!(token, TokenTree::Punct(p) if p.spacing() == Spacing::Joint);
    }
}
