//! The checks on a method that only the compiler can make, as constant expressions.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::hooks::Hook;
use super::method::Method;

/// The outcome of `search`, for a constant, which may not call a trait's method. The search is only
/// type-checked, which costs much less than a closure would.
pub fn verdict(search: &TokenStream) -> TokenStream {
    quote!(__rt::verdict('search: { break 'search __rt::Outcome::VALUE; #search }))
}

pub fn check_override(
    method: &Method,
    found: &TokenStream,
    selector: &TokenStream,
    calls_super: bool,
) -> TokenStream {
    let check = match (&method.overrides, calls_super) {
        (Some(_), _) => "must_override",
        (None, true) => "calls_super",
        (None, false) => "may_override",
    };
    let span = method.name.span();
    let check = Ident::new(check, span);
    quote_spanned!(span=> __rt::Verdict::#check(#found, #selector))
}

pub fn check_hook(method: &Method, hook: &Hook) -> TokenStream {
    let (types, wanted) = (method.message_types(), format_ident!("{}", hook.types));
    let is_right = quote!(__rt::Compared::<(#types), __rt::hook_types::#wanted>::SAME);
    let message = hook.wrong_signature(&method.plain_name());
    quote_spanned!(method.name.span()=> __rt::require(#is_right, #message))
}
