//! `Serialize` and `Deserialize` for a subclass, and for a class whose [`props`] need them.
//!
//! serde's own derive runs on a copy of the struct, as a `remote` one, so every attribute means what
//! it does anywhere. The runtime then merges that code's fields with the superclass's.

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{DeriveInput, Expr, ExprLit, Field, Lit, LitStr, Meta, Token, WherePredicate};

use super::{Derive, props, serde_options};
use crate::syntax::tokens::{generated_at, regroup, replace_self};

fn has(options: &[Meta], names: &[&str]) -> bool {
    options.iter().any(|option| names.iter().any(|name| option.path().is_ident(name)))
}

fn is_default(option: &Meta) -> bool {
    matches!(option, Meta::Path(path) if path.is_ident("default"))
}

/// What `bound = ".."` or `bound(side = "..")` says among `options`, if either is there.
fn written_bounds(options: &[Meta], side: &str) -> Option<Vec<TokenStream>> {
    let text = |option: &Meta| match &option.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.clone()),
        _ => None,
    };
    let of_side = |option: &Meta| {
        let list = option.require_list().ok()?;
        let sides = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
        sides.iter().filter(|own| own.path().is_ident(side)).find_map(text)
    };
    let mut bounds = options.iter().filter(|option| option.path().is_ident("bound"));
    let text = bounds.find_map(|option| text(option).or_else(|| of_side(option)))?;
    let bounds = text.parse_with(Punctuated::<WherePredicate, Token![,]>::parse_terminated).ok()?;
    Some(bounds.iter().map(ToTokens::to_token_stream).collect())
}

impl Derive<'_> {
    pub(super) fn serde(&self, is_writing: bool) -> TokenStream {
        let DeriveInput { attrs, ident, generics, .. } = self.input;
        let (base, options) = (&self.base.ty, serde_options(attrs));
        let conversions: &[_] = if is_writing { &["into"] } else { &["from", "try_from"] };
        // Such a class is not written as its fields, so there are none to merge.
        let is_whole =
            self.is_root() || has(&options, conversions) || has(&options, &["transparent"]);
        let bounds = self.bounds(&options, is_writing);
        let copy = self.copy(&options, is_writing, is_whole, &bounds);
        let arguments = generics.split_for_impl().1;
        let turbofish = arguments.as_turbofish();
        let at_base = generated_at(base.span());
        let items = if is_writing {
            let signature = quote!(<__S: __rt::serde::Serializer>(&self, __out: __S) -> ::core::result::Result<__S::Ok, __S::Error>);
            let own = quote!(__Fields #turbofish::serialize(self, __out));
            let (this, out) = (quote!(self), quote!(__out));
            let merged = quote_spanned!(at_base=> __rt::write_subclass::<_, #base, _>(#this, &#this.base, #out));
            let body = if is_whole { &own } else { &merged };
            let outer = self.header(None, quote!(__rt::serde::Serialize), &bounds);
            let inner = self.header(None, quote!(__rt::WriteOwnFields), &bounds);
            quote!(#outer { fn serialize #signature { #body } } #inner { fn write_own #signature { #own } })
        } else {
            let signature = quote!(<__D: __rt::serde::Deserializer<'de>>(__input: __D) -> ::core::result::Result<Self, __D::Error>);
            let (own, input) = (quote!(__Fields #turbofish::deserialize(__input)), quote!(__input));
            let merged = quote_spanned!(at_base=> __rt::read_subclass::<_, #base, _>(#input));
            let body = if is_whole { &own } else { &merged };
            let outer =
                self.header(Some(quote!('de)), quote!(__rt::serde::Deserialize<'de>), &bounds);
            let inner = self.header(Some(quote!('de)), quote!(__rt::ReadOwnFields<'de>), &bounds);
            quote!(#outer { fn deserialize #signature { #body } } #inner { fn read_own #signature { #own } })
        };
        let message = "serde's derives on this class need objrt's `serde` feature; add \
                       `features = [\"serde\"]` to the dependency on objrt";
        let error = quote_spanned!(ident.span()=> ::core::compile_error!(#message););
        quote!(__rt::with_serde! { #error #copy #items })
    }

    /// Whether the class has no `extends`, and so no inherited fields.
    fn is_root(&self) -> bool {
        has(&serde_options(&self.base.attrs), &["skip"])
    }

    /// The struct that serde's derive runs on, in code that has the bounds `given`.
    fn copy(
        &self,
        options: &[Meta],
        is_writing: bool,
        is_whole: bool,
        given: &[TokenStream],
    ) -> TokenStream {
        let DeriveInput { ident, generics, .. } = self.input;
        let (original, base, bounds) = (&self.original, &self.base.ty, &generics.where_clause);
        let arguments = generics.split_for_impl().1;
        let class = syn::parse_quote!(#ident #arguments);
        let turbofish = arguments.as_turbofish();
        let path = quote!(#ident #turbofish).to_string();
        let mut adapters = props::Adapters::new(generics, given, is_writing);
        let field = |field: &&Field| {
            let Field { attrs, ident, ty, .. } = field;
            let attrs = attrs.iter().filter(|attr| attr.path().is_ident("serde"));
            let (attrs, ty) =
                (name_self(quote!(#(#attrs)*), &path), replace_self(quote!(#ty), &class));
            adapters.field(quote!(#attrs #ident: #ty))
        };
        let fields: Vec<_> = self.fields.iter().map(field).collect();
        let text = |text: &str| LitStr::new(text, generated_at(base.span()));
        let mut on_base = match (is_writing, is_whole) {
            _ if self.is_root() => quote!(skip),
            (true, false) => quote!(skip_serializing),
            (true, true) => {
                let write = text("__rt::SerializeClass::write");
                quote!(serialize_with = #write)
            }
            (false, _) => {
                let read = text("__rt::DeserializeClass::read");
                quote!(rename = "$base", deserialize_with = #read)
            }
        };
        if !generics.params.is_empty() {
            let bound = self.base_bound(is_writing).to_string();
            on_base.extend(quote!(, bound = #bound));
        }
        let (remote, name) = (ident.to_string(), ident.unraw().to_string());
        let rename = (!has(options, &["rename"])).then(|| quote!(rename = #name));
        // A bare `default` would be the copy's.
        let options = options.iter().map(|option| match is_default(option) {
            true => quote!(default = "::core::default::Default::default"),
            false => quote!(#option),
        });
        let (options, member) = (name_self(quote!(#(#options),*), &path), &self.base.ident);
        quote! {
            #[derive(#original)]
            #[serde(remote = #remote, #rename)]
            #[serde(#options)]
            struct __Fields #generics #bounds {
                #[serde(#on_base)]
                #member: #base,
                #(#fields,)*
            }

            #adapters
        }
    }

    fn base_bound(&self, is_writing: bool) -> TokenStream {
        let base = &self.base.ty;
        match is_writing {
            true => quote!(#base: __rt::SerializeClass),
            false => quote!(#base: __rt::DeserializeClass<'de>),
        }
    }

    /// The bounds that serde puts on its own code, which no impl outside that can name.
    fn bounds(&self, options: &[Meta], is_writing: bool) -> Vec<TokenStream> {
        let (side, skip, with, needed) = match is_writing {
            true => ("serialize", "skip_serializing", "serialize_with", quote!(Serialize)),
            false => {
                ("deserialize", "skip_deserializing", "deserialize_with", quote!(Deserialize<'de>))
            }
        };
        let written = written_bounds(options, side);
        let is_inferred = written.is_none();
        let mut bounds = written.unwrap_or_default();
        bounds.push(self.base_bound(is_writing));
        let has_default = !is_writing && has(options, &["default"]);
        if has_default && options.iter().any(is_default) {
            bounds.push(quote!(Self: ::core::default::Default));
        }
        for field in &self.fields {
            let (options, parameters) = (serde_options(&field.attrs), self.parameters_in(field));
            let (is_skipped, written) =
                (has(&options, &["skip", skip]), written_bounds(&options, side));
            if is_inferred && !is_skipped && written.is_none() && !has(&options, &["with", with]) {
                bounds.extend(parameters.iter().map(|ty| quote!(#ty: __rt::serde::#needed)));
            }
            let is_made = is_skipped && !has_default && !has(&options, &["default"]);
            if is_inferred && !is_writing && (is_made || options.iter().any(is_default)) {
                bounds.extend(parameters.iter().map(|ty| quote!(#ty: ::core::default::Default)));
            }
            bounds.extend(written.unwrap_or_default());
        }
        bounds
    }
}

/// Writes `class` for the `Self` that starts a path in quotes, which in the copy would be the copy.
fn name_self(tokens: TokenStream, class: &str) -> TokenStream {
    let name = |token| match token {
        TokenTree::Group(group) => regroup(&group, name_self(group.stream(), class)).into(),
        TokenTree::Literal(old) => match old.to_string().strip_prefix("\"Self::") {
            Some(rest) => {
                let mut new = Literal::string(&format!("{class}::{}", rest.trim_end_matches('"')));
                new.set_span(old.span());
                new.into()
            }
            None => TokenTree::Literal(old),
        },
        token => token,
    };
    tokens.into_iter().map(name).collect()
}
