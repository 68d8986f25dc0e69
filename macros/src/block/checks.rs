//! The checks on a block's methods that only the compiler can make. Each is a constant of its own,
//! so that one compile reports them all.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::Block;
use crate::method::Method;
use crate::method::hooks::Hook;
use crate::syntax::compiler::{find, verdict};
use crate::syntax::selector::Namespace;
use crate::syntax::tokens::{Push, respan};

/// An expression that finds the method of an ancestor's that has a method's name.
pub struct Search(TokenStream);

impl Search {
    pub fn new(block: &Block, method: &Method, namespace: Namespace) -> Self {
        let mut by = block.searcher();
        if namespace != Namespace::Inherited {
            let own = method.hash(namespace);
            by = quote!(__rt::DeclaredAs<#by, #own>);
        }
        let (name, cfg) = (method.hash(Namespace::Inherited), &method.attrs.cfg);
        let search = find(block.search(&name), by, Span::call_site());
        // A method that `cfg` leaves out has no signature to compare.
        Self(match cfg.is_empty() {
            true => search,
            false => quote!({ let __found = __rt::NotFound; #cfg let __found = #search; __found }),
        })
    }
}

impl ToTokens for Search {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}

fn verdict_name() -> Ident {
    format_ident!("__VERDICT")
}

#[derive(Default)]
pub struct Checks {
    searches: Vec<Search>,
    /// The constant that holds what the searches found.
    verdict: TokenStream,
    /// Each check, after its attributes.
    constants: Vec<(TokenStream, TokenStream)>,
}

impl Checks {
    pub fn new(block: &Block) -> Self {
        Self { verdict: block.constant(&verdict_name()), ..Self::default() }
    }

    /// The selector of the next method to be added: that of the method which it overrides, if any.
    pub fn inherited_selector(&self, own: &TokenTree) -> TokenTree {
        let index = Literal::usize_unsuffixed(self.searches.len());
        let verdict = &self.verdict;
        Group::new(Delimiter::None, quote!(#verdict.at(#index).selector_or(#own))).into()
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
        let verdict = respan(&self.verdict, span);
        self.add(method, quote_spanned!(span=> __rt::#check(#verdict, #index, #selector)));
    }

    pub fn add_hook(&mut self, method: &Method, hook: &Hook) {
        let (types, wanted) = (method.message_types(), format_ident!("{}", hook.types));
        let is_right = quote!(__rt::Compared::<(#types), __rt::hook_types::#wanted>::SAME);
        let message = hook.wrong_signature(&method.plain_name());
        self.add(method, quote_spanned!(method.name.span()=> __rt::require(#is_right, #message)));
    }

    fn add(&mut self, method: &Method, check: TokenStream) {
        self.constants.push((method.attrs.scope(), check));
    }

    /// The items: the verdict, and the checks unless the block is generic.
    pub fn items(&self, block: &Block) -> TokenStream {
        let mut items = TokenStream::new();
        if !self.searches.is_empty() {
            let verdict = verdict(Tree(self.searches.iter().collect()));
            items.push(block.define(None, &verdict_name(), quote!(__rt::Verdict), verdict));
        }
        for (scope, check) in self.constants.iter().filter(|_| !block.is_generic()) {
            items.push(quote!(#scope const _: () = #check;));
        }
        items
    }

    /// A generic block's checks, which the compiler makes for each instantiation.
    pub fn statements(&self) -> TokenStream {
        self.constants
            .iter()
            .map(|(scope, check)| quote!(#scope let () = const { #check };))
            .collect()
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
