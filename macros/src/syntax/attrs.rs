//! Sorting the attributes of an item by where each belongs in the expansion.
//!
//! The user's crate may forbid any lint, so an expansion cannot simply allow those that it would
//! raise. It stays clear of them by giving its tokens the macro's span, and by repeating the user's
//! lint levels wherever it repeats the user's tokens.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{AttrStyle, Attribute, Expr, ExprLit, Lit, Meta, MetaList, Token, parse_quote};

use super::tokens::Push;

/// An attribute, and the `cfg_attr` conditions that it was written under.
pub struct Conditional {
    pub conditions: Vec<TokenStream>,
    pub attr: Attribute,
}

impl Conditional {
    pub fn flatten(attr: Attribute, conditions: &[TokenStream], out: &mut Vec<Self>) {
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
            _ => {
                let attr = Attribute { style: AttrStyle::Outer, ..attr };
                out.push(Self { conditions: conditions.to_vec(), attr });
            }
        }
    }

    /// Another attribute, under the same conditions.
    pub fn with(&self, attr: Attribute) -> Self {
        Self { conditions: self.conditions.clone(), attr }
    }

    pub fn into_attribute(self) -> Attribute {
        if self.conditions.is_empty() { self.attr } else { parse_quote!(#self) }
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
    /// The part of the interface that a property's setter has too: `deprecated`, `doc(hidden)`.
    pub status: TokenStream,
    /// Lint levels, for everything that is made from the item.
    pub lints: TokenStream,
    /// For the body: `inline`, other macros.
    pub body: TokenStream,
    pub sets_inlining: bool,
    /// Whether any of `body` may be a macro.
    pub has_macro: bool,
    pub track_caller: Option<Attribute>,
    /// `allow(deprecated)`, if the item is deprecated.
    excuse: TokenStream,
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
            ("doc", Meta::List(list)) if list.tokens.to_string() == "hidden" => {
                own.to_tokens(&mut self.interface);
                own.to_tokens(&mut self.status);
            }
            ("deprecated", _) => {
                own.to_tokens(&mut self.interface);
                own.to_tokens(&mut self.status);
                own.with(parse_quote!(#[allow(deprecated)])).to_tokens(&mut self.excuse);
            }
            ("doc" | "must_use", _) => own.to_tokens(&mut self.interface),
            // The lint fires on only one of the items that get this.
            ("expect", Meta::List(MetaList { tokens, .. })) => {
                own.with(parse_quote!(#[allow(#tokens)])).to_tokens(&mut self.lints);
            }
            ("allow" | "warn" | "deny" | "forbid", _) => own.to_tokens(&mut self.lints),
            ("inline" | "cold", _) => {
                self.sets_inlining = true;
                own.to_tokens(&mut self.body);
            }
            ("track_caller", _) => {
                self.track_caller = Some(own.attr.clone());
                own.to_tokens(&mut self.body);
            }
            // The runtime's own spelling, for a method that can do with the caller of a direct call.
            ("__track_direct_caller", _) => self.body.push(quote!(#[track_caller])),
            _ => {
                self.has_macro = true;
                own.to_tokens(&mut self.body);
            }
        }
    }

    /// The attributes of an item that has no helpers.
    pub fn of<'a>(attrs: impl IntoIterator<Item = &'a Attribute>) -> Self {
        Self::variants(attrs.into_iter().cloned().collect(), |_| false).remove(0)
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

    /// For generated code that repeats any of the item's tokens.
    pub fn scope(&self) -> TokenStream {
        let Self { cfg, lints, .. } = self;
        quote!(#cfg #lints)
    }

    /// For generated code that also names the item, which must not count as using a deprecated one.
    pub fn for_mentions(&self) -> TokenStream {
        let (scope, excuse) = (self.scope(), &self.excuse);
        quote!(#scope #excuse)
    }

    /// All but the helpers, for an item that is emitted once.
    pub fn plain(&self) -> TokenStream {
        let Self { cfg, interface, lints, body, .. } = self;
        quote!(#cfg #interface #lints #body)
    }
}
