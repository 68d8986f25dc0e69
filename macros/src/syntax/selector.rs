//! The spelling of selectors, and the hashes that are made from names.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::text::count;

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first))
        && name.chars().all(unicode_ident::is_xid_continue)
}

/// Says what is wrong with `selector` for a method of `args` arguments.
pub fn check(selector: &str, args: usize) -> Result<(), String> {
    let colons = selector.matches(':').count();
    let mut words = selector.split(':');
    if selector.is_empty() {
        Err("a selector cannot be empty; write one word, or words that each end in a colon".into())
    } else if !words.next().is_some_and(is_identifier)
        || !words.all(|word| word.chars().all(unicode_ident::is_xid_continue))
    {
        Err(format!(
            "`{}` is not a selector; write one word, as in `run`, or words that each end in a \
             colon, as in `note:level:`",
            selector.escape_debug()
        ))
    } else if colons > 0 && !selector.ends_with(':') {
        Err(format!("each word of this selector needs a colon; write `{selector}:`"))
    } else if colons != args {
        Err(format!(
            "this selector has {}, but the method takes {}; write one colon for each argument",
            count(colons, "colon"),
            count(args, "argument"),
        ))
    } else {
        Ok(())
    }
}

/// An expression for the `Sel` of this name, which is looked up once.
pub fn interned(name: impl ToTokens) -> TokenStream {
    quote!({ static __SEL: __rt::LazySel = __rt::LazySel::new(#name); __SEL.get() })
}

/// FNV-1a. Crates must agree on it, so it cannot be the standard library's unstable hash.
pub fn hash(parts: &[&str]) -> u64 {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// Which searches can find a method by its Rust name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    /// Overrides, `super.name()` and `method!(Class::name)`.
    Inherited,
    /// Only `method!(<Class as Category>::name)`: other crates may add the same name.
    Category,
    /// None: the name of a hook is its author's business.
    Hook,
}

impl Namespace {
    pub fn hash(self, name: &str) -> Literal {
        let prefix = match self {
            Self::Inherited => "",
            Self::Category => "category",
            Self::Hook => "hook",
        };
        Literal::u64_unsuffixed(hash(&[prefix, name]))
    }
}
