//! The checks on a method that only the compiler can make, as constant expressions.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::hooks::Hook;
use super::method::Method;

/// Runs a `Search` of the runtime's.
pub fn find(search: TokenStream) -> TokenStream {
    quote!(#search.find_method().prefer_own().compare())
}

/// The outcome of `found`, for a constant, which may not call a trait's method. The search is only
/// type-checked, which costs much less than a closure would.
pub fn verdict(found: &TokenStream) -> TokenStream {
    quote!(__rt::verdict('search: { break 'search __rt::Outcome::VALUE; #found }))
}

/// Pairs the searches at even indices with those at odd ones, and so on down.
pub fn tree(searches: &[&TokenStream]) -> TokenStream {
    if let [only] = searches {
        return (*only).clone();
    }
    let half = |skip| tree(&searches.iter().copied().skip(skip).step_by(2).collect::<Vec<_>>());
    let (even, odd) = (half(0), half(1));
    quote!((#even, #odd))
}

/// `index` is that of the method's search in `__VERDICT`.
pub fn check_override(
    method: &Method,
    index: usize,
    selector: &TokenStream,
    calls_super: bool,
) -> TokenStream {
    let check = match (&method.overrides, calls_super) {
        (Some(_), _) => "must_override",
        (None, true) => "calls_super",
        (None, false) => "may_override",
    };
    let span = method.name.span();
    let (check, index) = (Ident::new(check, span), Literal::usize_unsuffixed(index));
    quote_spanned!(span=> __rt::#check(__VERDICT, #index, #selector))
}

pub fn check_hook(method: &Method, hook: &Hook) -> TokenStream {
    let (types, wanted) = (method.message_types(), format_ident!("{}", hook.types));
    let is_right = quote!(__rt::Compared::<(#types), __rt::hook_types::#wanted>::SAME);
    let message = hook.wrong_signature(&method.plain_name());
    quote_spanned!(method.name.span()=> __rt::require(#is_right, #message))
}
