//! The hidden fns of a method: the user's body, and what `super` in it calls.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::PatType;

use super::checks::Search;
use crate::method::supers::{self, Use};
use crate::method::{Method, Receiver};
use crate::syntax::tokens::{Push, Runtime, local, regroup, split_inner_attrs};

/// A body this short is offered for inlining into other crates, as a `#[inline]` fn would be.
const INLINE_TOKENS: usize = 64;

/// A fn, in parts, so that a trait can declare it too.
pub struct HiddenFn {
    attrs: TokenStream,
    name: Ident,
    /// Patterns and types, after any `&self`.
    params: Vec<(TokenStream, TokenStream)>,
    this: Option<TokenStream>,
    output: Option<TokenStream>,
    asyncness: Option<syn::Token![async]>,
    body: TokenStream,
}

impl HiddenFn {
    pub fn definition(&self) -> TokenStream {
        let Self { attrs, name, this, output, asyncness, body, .. } = self;
        let (patterns, types) = (self.params.iter().map(|own| &own.0), self.types());
        quote!(#attrs #asyncness fn #name(#this #(#patterns: #types),*) #output #body)
    }

    pub fn declaration(&self, cfg: &TokenStream) -> TokenStream {
        let Self { name, this, output, asyncness, .. } = self;
        let types = self.types();
        quote!(#cfg #asyncness fn #name(#this #(_: #types),*) #output;)
    }

    fn types(&self) -> impl Iterator<Item = &TokenStream> {
        self.params.iter().map(|(_, ty)| ty)
    }
}

impl Method {
    pub fn body_name(&self) -> Ident {
        self.hidden("objrt")
    }

    fn hidden(&self, prefix: &str) -> Ident {
        // Under one name, the hidden fn of the class's own method would be found first.
        let place = if self.is_in_trait { "trait_" } else { "" };
        format_ident!("__{place}{prefix}_{}", self.name, span = self.span())
    }

    /// The receiver, inside a generated fn.
    pub fn this(&self) -> Ident {
        match self.receiver {
            Receiver::Instance(this) => this.into(),
            Receiver::Class(_) => local("__class"),
        }
    }

    fn hidden_fn(
        &self,
        name: Ident,
        params: impl Iterator<Item = (TokenStream, TokenStream)>,
        body: TokenStream,
    ) -> HiddenFn {
        let class = self
            .is_class_method()
            .then(|| (self.this().into_token_stream(), quote!(&__rt::ClassData)));
        let cfg = &self.attrs.cfg;
        HiddenFn {
            attrs: quote!(#cfg #[inline]),
            name,
            params: class.into_iter().chain(params).collect(),
            this: self.self_param(),
            output: self.return_type(Runtime),
            asyncness: None,
            body,
        }
    }

    fn named_params(&self) -> impl Iterator<Item = (TokenStream, TokenStream)> {
        let types = self.args.iter().map(|arg| arg.param.ty.to_token_stream());
        self.bindings().into_iter().map(ToTokens::into_token_stream).zip(types)
    }

    /// The user's body, as the code that the runtime calls, and whether it calls `super.name(..)`.
    pub fn bodies(&self) -> (Vec<HiddenFn>, bool) {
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
        let bind = |param: &PatType, bound: &str, value: Ident| {
            let (PatType { attrs, pat, ty, .. }, bound) = (param, format_ident!("{bound}"));
            quote!(#(#attrs)* let #pat = <#ty as __rt::#bound>::of(#value);)
        };
        let class = self.class_param().map(|param| bind(param, "IsClassParameter", self.this()));
        let cmd = self.cmd.as_ref().map(|param| bind(param, "IsCmdParameter", selector_name()));
        if class.is_none() && cmd.is_none() {
            return body.into_token_stream();
        }
        let (inner_attrs, statements) = split_inner_attrs(&body);
        regroup(&body, quote!(#inner_attrs #class #cmd #(#statements)*)).into_token_stream()
    }

    /// The `async fn` itself, and the fn that boxes its future.
    fn split_async(&self, own: HiddenFn) -> [HiddenFn; 2] {
        let (name, output, bindings) = (self.hidden("async"), &self.output, self.bindings());
        let (this, cmd) = (self.this(), selector_name());
        let start = quote_spanned! {self.span()=> {
            let __this = __rt::This::keep(#this);
            __rt::Box::pin(async move { Self::#name(&__this, #(#bindings,)* #cmd).await })
        }};
        let params = self.named_params().chain([(cmd.to_token_stream(), quote!(__rt::Sel))]);
        let start = self.hidden_fn(self.body_name(), params, start);
        let own =
            HiddenFn { name, asyncness: self.asyncness, output: Some(quote!(-> #output)), ..own };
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
                        let this = class.map_or(quote!(#this), |class| quote!((#class, #this).1));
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
    pub fn super_fn(&self, selector: &TokenTree, search: Option<&Search>) -> HiddenFn {
        let (this, side, bindings) = (self.this(), self.side(), self.bindings());
        let call = match search {
            Some(search) => {
                quote!(call_super::<__Class, __rt::#side, _>(#search, #this, (#(#bindings,)*)))
            }
            None => {
                let to = super_of(&this, &side, self.name.span());
                quote!(send(#to, (#(#bindings,)*)))
            }
        };
        let site = self.site(selector);
        let body = quote!({ #site __SITE.#call });
        let mut helper = self.hidden_fn(self.hidden("super"), self.named_params(), body);
        helper.attrs.push(quote!(#[track_caller]));
        helper
    }
}

fn selector_name() -> Ident {
    local("__cmd")
}

/// The receiver that `super` stands for. In a root class, the error is at `span`.
fn super_of(this: &Ident, side: &Ident, span: Span) -> TokenStream {
    quote_spanned! {span=>
        (<__Class as __rt::IsSubclass>::OK, __rt::super_of::<__Class, __rt::#side>(#this)).1
    }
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
