//! The checks on a block's methods that only the compiler can make. Each is a constant of its own,
//! so that one compile reports them all.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use crate::method::Method;
use crate::method::hooks::Hook;
use crate::syntax::compiler::{find, verdict};
use crate::syntax::selector::Namespace;
use crate::syntax::tokens::Push;

/// An expression that finds the method of an ancestor's that has a method's name.
pub struct Search {
    name: Literal,
    /// The method's own hash, if that is another.
    own: Option<Literal>,
    cfg: TokenStream,
}

impl Search {
    pub fn new(method: &Method, namespace: Namespace) -> Self {
        let own = (namespace != Namespace::Inherited).then(|| method.hash(namespace));
        Self { name: method.hash(Namespace::Inherited), own, cfg: method.attrs.cfg.clone() }
    }
}

impl ToTokens for Search {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let by = match &self.own {
            Some(own) => quote!(__rt::DeclaredAs<__Searcher, #own>),
            None => quote!(__Searcher),
        };
        let (name, cfg) = (&self.name, &self.cfg);
        let search = find(quote!(__search::<#name>()), by, Span::call_site());
        // A method that `cfg` leaves out has no signature to compare.
        tokens.push(match cfg.is_empty() {
            true => search,
            false => quote!({ let __found = __rt::NotFound; #cfg let __found = #search; __found }),
        });
    }
}

#[derive(Default)]
pub struct Checks {
    searches: Vec<Search>,
    constants: TokenStream,
}

impl Checks {
    /// The selector of the next method to be added: that of the method which it overrides, if any.
    pub fn inherited_selector(&self, own: &TokenTree) -> TokenTree {
        let index = Literal::usize_unsuffixed(self.searches.len());
        Group::new(Delimiter::None, quote!(__VERDICT.at(#index).selector_or(#own))).into()
    }

    pub fn add_override(
        &mut self,
        method: &Method,
        search: Search,
        selector: &TokenTree,
        calls_super: bool,
    ) {
        let check = match (&method.overrides, calls_super) {
            (Some(_), _) => "must_override",
            (None, true) => "calls_super",
            (None, false) => "may_override",
        };
        let span = method.name.span();
        let (check, index) =
            (Ident::new(check, span), Literal::usize_unsuffixed(self.searches.len()));
        self.searches.push(search);
        self.add(method, quote_spanned!(span=> __rt::#check(__VERDICT, #index, #selector)));
    }

    pub fn add_hook(&mut self, method: &Method, hook: &Hook) {
        let (types, wanted) = (method.message_types(), format_ident!("{}", hook.types));
        let is_right = quote!(__rt::Compared::<(#types), __rt::hook_types::#wanted>::SAME);
        let message = hook.wrong_signature(&method.plain_name());
        self.add(method, quote_spanned!(method.name.span()=> __rt::require(#is_right, #message)));
    }

    fn add(&mut self, method: &Method, check: TokenStream) {
        let scope = method.attrs.scope();
        self.constants.push(quote!(#scope const _: () = #check;));
    }
}

impl ToTokens for Checks {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        if !self.searches.is_empty() {
            let verdict = verdict(Tree(self.searches.iter().collect()));
            tokens.push(quote!(const __VERDICT: __rt::Verdict = #verdict;));
        }
        self.constants.to_tokens(tokens);
    }
}

/// The searches at even indices paired with those at odd ones, and so on down.
struct Tree<'a>(Vec<&'a Search>);

impl ToTokens for Tree<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        if let [only] = self.0[..] {
            return only.to_tokens(tokens);
        }
        let half = |skip| Self(self.0.iter().copied().skip(skip).step_by(2).collect());
        let (even, odd) = (half(0), half(1));
        tokens.push(quote!((#even, #odd)));
    }
}
