//! The hidden fns of a method: the user's body, and what `super` in it calls.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::PatType;

use super::method::{Method, Receiver};
use super::supers::{self, Use};
use crate::syntax::tokens::{regroup, split_inner_attrs};

/// A body this short is offered for inlining into other crates, as a `#[inline]` fn would be.
const INLINE_TOKENS: usize = 64;

/// A fn, in parts, so that a trait can declare it too.
pub struct Fn {
    attrs: TokenStream,
    name: Ident,
    /// Patterns and types, after any `&self`.
    params: Vec<(TokenStream, TokenStream)>,
    this: Option<TokenStream>,
    output: TokenStream,
    asyncness: Option<syn::Token![async]>,
    body: TokenStream,
}

impl Fn {
    pub fn definition(&self) -> TokenStream {
        let Self { attrs, name, this, output, asyncness, body, .. } = self;
        let params = self.params.iter().map(|(pattern, ty)| quote!(#pattern: #ty));
        quote!(#attrs #asyncness fn #name(#this #(#params),*) #output #body)
    }

    pub fn declaration(&self, cfg: &TokenStream) -> TokenStream {
        let Self { name, this, output, asyncness, .. } = self;
        let types = self.params.iter().map(|(_, ty)| ty);
        quote!(#cfg #asyncness fn #name(#this #(_: #types),*) #output;)
    }
}

impl Method {
    fn hidden_fn(
        &self,
        name: Ident,
        params: impl Iterator<Item = (TokenStream, TokenStream)>,
        body: TokenStream,
    ) -> Fn {
        let class = self.is_class_method().then(|| (self.this(), quote!(&__rt::ClassData)));
        let cfg = &self.attrs.cfg;
        Fn {
            attrs: quote!(#cfg #[inline]),
            name,
            params: class.into_iter().chain(params).collect(),
            this: self.self_param(),
            output: self.arrow(self.result()),
            asyncness: None,
            body,
        }
    }

    fn named_params(&self) -> impl Iterator<Item = (TokenStream, TokenStream)> {
        let types = self.args.iter().map(|arg| arg.param.ty.to_token_stream());
        self.bindings().into_iter().map(ToTokens::into_token_stream).zip(types)
    }

    /// The user's body, as the code that the runtime calls, and whether it calls `super.name(..)`.
    pub fn bodies(&self) -> (Vec<Fn>, bool) {
        let Some(body) = &self.body else { return (Vec::new(), false) };
        let (body, calls_super) = self.rewrite_super(body);
        let is_short = fits(body.stream(), &mut { INLINE_TOKENS });
        let written = |param: &PatType| {
            let (attrs, pattern) = (&param.attrs, &param.pat);
            (quote!(#(#attrs)* #pattern), param.ty.to_token_stream())
        };
        let cmd = self.cmd.as_ref().map_or(quote!(_), |_| selector_name().into_token_stream());
        let params =
            self.args.iter().map(|arg| written(&arg.param)).chain([(cmd, quote!(__rt::Sel))]);
        let mut own = self.hidden_fn(self.body_name(), params, self.bind_implicit(body));
        let (cfg, lints, attrs) = (&self.attrs.cfg, &self.attrs.lints, &self.attrs.body);
        let inline = (is_short && !self.attrs.sets_inlining).then(|| quote!(#[inline]));
        own.attrs = quote!(#cfg #lints #attrs #inline);
        let fns = match self.asyncness {
            Some(_) => self.split_async(own).into(),
            None => vec![own],
        };
        (fns, calls_super)
    }

    /// Starts the body by binding the parameters that are not arguments.
    fn bind_implicit(&self, body: Group) -> TokenStream {
        let bind = |param: &PatType, bound: &str, value: TokenStream| {
            let (PatType { attrs, pat, ty, .. }, bound) = (param, format_ident!("{bound}"));
            quote!(#(#attrs)* let #pat = <#ty as __rt::#bound>::of(#value);)
        };
        let class = match &self.receiver {
            Receiver::Class(Some(param)) => Some(bind(param, "IsClassParameter", self.this())),
            _ => None,
        };
        let cmd = self
            .cmd
            .as_ref()
            .map(|param| bind(param, "IsCmdParameter", selector_name().into_token_stream()));
        if class.is_none() && cmd.is_none() {
            return body.into_token_stream();
        }
        let (inner_attrs, statements) = split_inner_attrs(&body);
        regroup(&body, quote!(#inner_attrs #class #cmd #(#statements)*)).into_token_stream()
    }

    /// The `async fn` itself, and the fn that boxes its future.
    fn split_async(&self, own: Fn) -> [Fn; 2] {
        let (name, output, bindings) = (self.hidden("async"), &self.output, self.bindings());
        let (this, cmd) = (self.this(), selector_name());
        let start = quote_spanned! {self.span()=> {
            let __this = __rt::This::keep(#this);
            __rt::Box::pin(async move { Self::#name(&__this, #(#bindings,)* #cmd).await })
        }};
        let params = self.named_params().chain([(cmd.to_token_stream(), quote!(__rt::Sel))]);
        let start = self.hidden_fn(self.body_name(), params, start);
        let own = Fn { name, asyncness: self.asyncness, output: quote!(-> #output), ..own };
        [own, start]
    }

    fn rewrite_super(&self, body: &Group) -> (Group, bool) {
        let mut calls_super = false;
        let (this, side) = (self.this(), self.side());
        let body = supers::rewrite(body, &mut |own| match own {
            Use::Call { keyword, name, arguments } => {
                calls_super = true;
                let mut helper = self.hidden("super");
                helper.set_span(name.span());
                match self.receiver {
                    Receiver::Instance(_) => quote!(#this.#helper #arguments),
                    Receiver::Class(_) => {
                        let (class, inner) = supers::split_receiver(&arguments, self);
                        // Passing it on counts as a use.
                        let this = class.map_or(this.clone(), |class| quote!((#class, #this).1));
                        let arguments = regroup(&arguments, quote!(#this, #inner));
                        quote_spanned!(keyword.span()=> Self::#helper #arguments)
                    }
                }
            }
            Use::Receiver { keyword } => super_of(&this, &side, keyword.span()),
            Use::Stray { keyword } => keyword.to_token_stream(),
            Use::ThroughBase { tokens, .. } => quote!(#(#tokens)*),
        });
        (body, calls_super)
    }

    /// The fn that `super.name(..)` calls. With a `search` for the ancestor's method, it can run
    /// that method's body directly.
    pub fn super_fn(&self, selector: &TokenStream, search: Option<&TokenStream>) -> Fn {
        let (this, side, bindings) = (self.this(), self.side(), self.bindings());
        let call = match search {
            Some(search) => {
                quote!(call_super::<__Class, #side, _>(#search, #this, (#(#bindings,)*)))
            }
            None => {
                let to = super_of(&this, &side, self.name.span());
                quote!(send(#to, (#(#bindings,)*)))
            }
        };
        let site = self.site(selector);
        let body = quote!({ #site __SITE.#call });
        let mut helper = self.hidden_fn(self.hidden("super"), self.named_params(), body);
        helper.attrs.extend(quote!(#[track_caller]));
        helper
    }
}

fn selector_name() -> Ident {
    Ident::new("__cmd", Span::mixed_site())
}

/// The receiver that `super` stands for. In a root class, the error is at `span`.
fn super_of(this: &TokenStream, side: &TokenStream, span: Span) -> TokenStream {
    quote_spanned!(span=> __rt::super_of::<__Class, #side>(#this))
}

/// Whether there are at most `budget` tokens, which this counts down.
fn fits(tokens: TokenStream, budget: &mut usize) -> bool {
    tokens.into_iter().all(|token| {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        match token {
            TokenTree::Group(group) => fits(group.stream(), budget),
            _ => true,
        }
    })
}
