//! Sorting the attributes of a method or field by where each belongs in the expansion.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Token, parse_quote};

use super::tokens::Push;

/// An attribute, and the `cfg_attr` conditions that it was written under.
struct Conditional {
    conditions: Vec<TokenStream>,
    attr: Attribute,
}

impl Conditional {
    fn flatten(attr: Attribute, conditions: &[TokenStream], out: &mut Vec<Self>) {
        let parse = |input: ParseStream| {
            let mut condition = TokenStream::new();
            while !input.peek(Token![,]) {
                condition.extend([input.parse::<proc_macro2::TokenTree>()?]);
            }
            input.parse::<Token![,]>()?;
            Ok((condition, Punctuated::<Meta, Token![,]>::parse_terminated(input)?))
        };
        match attr.path().is_ident("cfg_attr").then(|| attr.parse_args_with(parse)) {
            Some(Ok((condition, metas))) => {
                let conditions = [conditions, &[condition]].concat();
                for meta in metas {
                    Self::flatten(Attribute { meta, ..attr.clone() }, &conditions, out);
                }
            }
            _ => out.push(Self { conditions: conditions.to_vec(), attr }),
        }
    }
}

impl ToTokens for Conditional {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (conditions, meta) = (&self.conditions, &self.attr.meta);
        match conditions[..] {
            [] => self.attr.to_tokens(tokens),
            _ => tokens.push(quote!(#[cfg_attr(all(#(#conditions),*), #meta)])),
        }
    }
}

#[derive(Clone, Default)]
pub struct Attrs {
    /// The macro's own, which the expansion must not repeat.
    pub helpers: Vec<Attribute>,
    /// For everything that is made from the item.
    pub cfg: TokenStream,
    /// For what callers see: docs, `must_use`, `deprecated`.
    pub interface: TokenStream,
    /// Lint levels, for the interface and the body.
    pub lints: TokenStream,
    /// For the body: `inline`, other macros.
    pub body: TokenStream,
    pub sets_inlining: bool,
    docs: Vec<Expr>,
}

/// Past this, an item would be expanded in too many variants.
const MAX_CONDITIONAL_HELPERS: usize = 6;

impl Attrs {
    /// A macro cannot tell whether a `cfg_attr` holds, so an item with a helper inside one comes
    /// back as several variants, of which `cfg` keeps one.
    pub fn variants(attrs: Vec<Attribute>, is_helper: impl Fn(&Attribute) -> bool) -> Vec<Self> {
        let mut flat = Vec::new();
        for attr in attrs {
            Conditional::flatten(attr, &[], &mut flat);
        }
        let mut variants = vec![Self::default()];
        for own in flat {
            let (attr, conditions) = (&own.attr, &own.conditions);
            if !is_helper(attr) {
                variants.iter_mut().for_each(|variant| variant.sort(&own));
            } else if conditions.is_empty() || variants.len() == 1 << MAX_CONDITIONAL_HELPERS {
                variants.iter_mut().for_each(|variant| variant.helpers.push(attr.clone()));
            } else {
                let split = |mut without: Self| {
                    let mut with = without.clone();
                    with.helpers.push(attr.clone());
                    with.cfg.push(quote!(#[cfg(all(#(#conditions),*))]));
                    without.cfg.push(quote!(#[cfg(not(all(#(#conditions),*)))]));
                    [with, without]
                };
                variants = variants.into_iter().flat_map(split).collect();
            }
        }
        variants
    }

    fn sort(&mut self, own: &Conditional) {
        let name = own.attr.path().get_ident().map(ToString::to_string);
        match (name.as_deref().unwrap_or(""), &own.attr.meta) {
            ("cfg", _) => own.to_tokens(&mut self.cfg),
            ("doc", Meta::NameValue(doc)) if own.conditions.is_empty() => {
                self.docs.push(doc.value.clone());
                own.to_tokens(&mut self.interface);
            }
            ("doc" | "must_use" | "deprecated", _) => own.to_tokens(&mut self.interface),
            // The lint fires on only one of the items that get this.
            ("expect", Meta::List(list)) => {
                let (conditions, lints) = (own.conditions.clone(), &list.tokens);
                let attr = parse_quote!(#[allow(#lints)]);
                Conditional { conditions, attr }.to_tokens(&mut self.lints);
            }
            ("allow" | "warn" | "deny" | "forbid", _) => own.to_tokens(&mut self.lints),
            (name, _) => {
                self.sets_inlining |= matches!(name, "inline" | "cold");
                own.to_tokens(&mut self.body);
            }
        }
    }

    /// The attributes of an item that has no helpers.
    pub fn of(attrs: &[Attribute]) -> Self {
        Self::variants(attrs.to_vec(), |_| false).remove(0)
    }

    pub fn has_doc(&self) -> bool {
        !self.docs.is_empty()
    }

    /// An expression for the doc comment's text.
    pub fn doc(&self) -> TokenStream {
        let literal = |doc: &Expr| match doc {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        };
        let docs = &self.docs;
        match docs.iter().map(literal).collect::<Option<Vec<_>>>() {
            Some(lines) => lines.join("\n").into_token_stream(),
            None => quote!(::core::concat!(#(#docs, "\n"),*)),
        }
    }

    /// All but the helpers, for an item that is emitted once.
    pub fn plain(&self) -> TokenStream {
        let Self { cfg, interface, lints, body, .. } = self;
        quote!(#cfg #interface #lints #body)
    }
}
