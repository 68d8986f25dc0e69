//! Questions about one token.

use proc_macro2::TokenTree;

/// Whether `token` is one of the characters of `marks`.
pub fn is_punct(token: &TokenTree, marks: &str) -> bool {
    matches!(token, TokenTree::Punct(punct) if marks.contains(punct.as_char()))
}

pub fn is_word<'a>(token: &TokenTree, words: impl IntoIterator<Item = &'a str>) -> bool {
    matches!(token, TokenTree::Ident(own) if words.into_iter().any(|word| own == word))
}
