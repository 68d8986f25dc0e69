//! The pieces that a method expands to. All expect the runtime to be in scope as `__rt`.

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Type;

use super::method::{Method, Receiver};
use super::supers::{self, Use};
use crate::syntax::{text, types};

/// A body this short is offered for inlining into other crates, as a `#[inline]` fn would be.
const INLINE_TOKENS: usize = 64;

/// A fn, in parts, so that a trait can declare it too.
pub struct Fn {
    pub attrs: TokenStream,
    pub name: Ident,
    /// Patterns and types, after any `&self`.
    pub params: Vec<(TokenStream, TokenStream)>,
    pub this: Option<TokenStream>,
    pub output: TokenStream,
    pub asyncness: Option<syn::Token![async]>,
    pub body: TokenStream,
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
    pub fn span(&self) -> Span {
        Span::call_site().located_at(self.name.span())
    }

    fn hidden(&self, prefix: &str) -> Ident {
        // Under one name, the hidden fn of the class's own method would be found first.
        let place = if self.is_in_trait { "trait_" } else { "" };
        format_ident!("__{place}{prefix}_{}", self.plain_name(), span = self.span())
    }

    pub fn body_name(&self) -> Ident {
        self.hidden("objrt")
    }

    pub fn bindings(&self) -> Vec<Ident> {
        self.args.iter().enumerate().map(|(index, arg)| arg.binding(index)).collect()
    }

    pub fn modes(&self) -> TokenStream {
        let modes = self.args.iter().map(|arg| &arg.mode);
        quote!((#(#modes,)*))
    }

    /// The type that the message returns.
    pub fn result(&self) -> TokenStream {
        let output = &self.output;
        match self.asyncness {
            Some(_) => quote!(__rt::MethodFuture<#output>),
            None => output.to_token_stream(),
        }
    }

    fn arrow(&self, result: TokenStream) -> TokenStream {
        let is_unit = matches!(&self.output, Type::Tuple(tuple) if tuple.elems.is_empty());
        match is_unit && self.asyncness.is_none() {
            true => TokenStream::new(),
            false => quote!(-> #result),
        }
    }

    pub fn side(&self) -> TokenStream {
        match self.is_class_method() {
            true => quote!(__rt::Meta),
            false => quote!(__rt::Instance),
        }
    }

    /// The signature as a type, by which overrides are compared.
    pub fn signature_type(&self) -> TokenStream {
        let (side, modes, result) = (self.side(), self.modes(), self.result());
        quote!((#side, #modes, #result))
    }

    /// The signature as text, the parameters' names, and the doc comment.
    pub fn text(&self) -> TokenStream {
        let args = self
            .args
            .iter()
            .map(|arg| format!("{}: {}", text::of(&arg.param.pat), text::of(&arg.param.ty)));
        let this = (!self.is_class_method()).then(|| "&self".to_owned());
        let params: Vec<String> = this.into_iter().chain(args).collect();
        let prefix = self.asyncness.map_or("", |_| "async ");
        let mut source = format!("{prefix}fn {}({})", self.name, params.join(", "));
        match text::of(&self.output).as_str() {
            "()" => {}
            output => source += &format!(" -> {output}"),
        }
        let names: String = self.args.iter().map(|arg| arg.plain_name() + ",").collect();
        let doc = self.attrs.doc();
        quote!([#source, #names, #doc])
    }

    /// The types to probe.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        let result = Type::Verbatim(self.result());
        self.args.iter().map(|arg| arg.mode.pointee.clone()).chain([result])
    }

    fn self_param(&self) -> Option<TokenStream> {
        match &self.receiver {
            Receiver::Instance(this) => Some(quote_spanned!(this.span=> &#this,)),
            Receiver::Class(_) => None,
        }
    }

    /// The receiver, inside a hidden fn.
    fn this(&self) -> TokenStream {
        match &self.receiver {
            Receiver::Instance(this) => this.to_token_stream(),
            Receiver::Class(_) => Ident::new("__class", Span::mixed_site()).into_token_stream(),
        }
    }

    /// The signature that callers see. `runtime` names the runtime where this is emitted.
    pub fn public_signature(&self, runtime: &TokenStream) -> TokenStream {
        let (name, this, bindings) = (&self.name, self.self_param(), self.bindings());
        let types = self.args.iter().map(|arg| &arg.param.ty);
        let output = &self.output;
        let output = self.arrow(match self.asyncness {
            Some(_) => quote!(#runtime::MethodFuture<#output>),
            None => output.to_token_stream(),
        });
        quote_spanned!(self.span()=> fn #name(#this #(#bindings: #types),*) #output)
    }

    /// Statements that send the message to the object `to`, through the cache.
    pub fn send(&self, selector: &TokenStream, to: TokenStream) -> TokenStream {
        let (modes, result, bindings) = (self.modes(), self.result(), self.bindings());
        quote! {
            static __SITE: __rt::TypedSite<#modes, #result> = __rt::TypedSite::new(#selector);
            __SITE.call(#to, (#(#bindings,)*))
        }
    }

    /// The body of the fn that callers see: the first tier, and then a send.
    pub fn typed_call(&self, class: &Type, selector: &TokenStream, bit: &Literal) -> TokenStream {
        let this = self.this();
        let (find_class, object) = match self.receiver {
            Receiver::Instance(_) => (None, quote!(__rt::as_object(#this))),
            Receiver::Class(_) => (
                Some(quote!(let #this = __rt::class_object::<#class>();)),
                quote!(__rt::This::object(#this)),
            ),
        };
        let (body, bindings) = (self.body_name(), self.bindings());
        let cmd = match self.cmd {
            Some(_) => {
                quote!({ static __SEL: __rt::LazySel = __rt::LazySel::new(#selector); __SEL.get() })
            }
            None => quote!(__rt::UNREAD),
        };
        let direct = self.body.as_ref().map(|_| {
            quote! {
                if __rt::as_declared(#object, #bit) {
                    return Self::#body(#this, #(#bindings,)* #cmd);
                }
            }
        });
        let send = self.send(selector, object);
        quote!({ #find_class #direct #send })
    }

    /// The method's `MethodDescriptor`.
    pub fn descriptor(
        &self,
        class: &TokenStream,
        selector: &TokenStream,
        bit: &Literal,
        has_body: bool,
    ) -> TokenStream {
        let (modes, result, text, name) =
            (self.modes(), self.result(), self.text(), self.body_name());
        let this = match self.is_class_method() {
            true => &quote!(__rt::ClassData),
            false => class,
        };
        let body = match has_body {
            true => quote!(__rt::Option::Some(<#class>::#name)),
            false => quote!(__rt::Option::None),
        };
        let reads_selector = self.cmd.as_ref().map(|_| quote!(.reading_selector()));
        let exported = self.export.as_ref().map(|_| self.exported());
        // The user's own span makes the recorded location the method's.
        let descriptor = quote_spanned! {self.name.span()=>
            __rt::MethodDescriptor::new::<#this, #modes, #result>(#body, #selector, #bit, #text)
                #reads_selector #exported
        };
        match has_body {
            true => {
                quote!(__rt::with_c_thunk!([#this, #modes, #result, <#class>::#name] #descriptor))
            }
            false => descriptor,
        }
    }

    /// The call that gives an `#[export]` method's descriptor its JSON codec.
    fn exported(&self) -> TokenStream {
        let (modes, output) = (self.modes(), &self.output);
        let name = if self.asyncness.is_some() { "exported_async" } else { "exported" };
        let name = Ident::new(name, self.span());
        quote_spanned!(self.span()=> .#name::<#modes, #output>())
    }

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
    pub fn bodies(&self, class: &Type) -> (Vec<Fn>, bool) {
        let Some(body) = &self.body else { return (Vec::new(), false) };
        let (mut body, calls_super) = self.rewrite_super(body, class);
        let is_short = count_tokens(body.stream()) <= INLINE_TOKENS;
        let this = self.this();
        if let Receiver::Class(Some(param)) = &self.receiver {
            let (inner_attrs, statements) = split_inner_attrs(body.stream());
            let class = quote_spanned!(Span::call_site().located_at(syn::spanned::Spanned::span(&param.ty))=> __rt::ClassData::handle(#this));
            body = types::regroup(&body, quote!(#inner_attrs let #param = #class; #statements));
        }

        let written = |param: &syn::PatType| {
            let (attrs, pattern) = (&param.attrs, &param.pat);
            (quote!(#(#attrs)* #pattern), param.ty.to_token_stream())
        };
        let cmd = self.cmd.as_ref().map_or((quote!(_), quote!(__rt::Sel)), written);
        let params = self.args.iter().map(|arg| written(&arg.param)).chain([cmd]);
        let mut own = self.hidden_fn(self.body_name(), params, body.into_token_stream());
        let (cfg, lints, attrs) = (&self.attrs.cfg, &self.attrs.lints, &self.attrs.body);
        let inline = (is_short && !self.attrs.sets_inlining).then(|| quote!(#[inline]));
        own.attrs = quote!(#cfg #lints #attrs #inline);
        if self.asyncness.is_none() {
            return (vec![own], calls_super);
        }

        let (name, output, bindings) = (self.hidden("async"), &self.output, self.bindings());
        let cmd = Ident::new("__cmd", Span::mixed_site());
        let start = quote_spanned! {self.span()=> {
            let __this = __rt::This::keep(#this);
            __rt::Box::pin(async move { Self::#name(&__this, #(#bindings,)* #cmd).await })
        }};
        let params = self.named_params().chain([(cmd.to_token_stream(), quote!(__rt::Sel))]);
        let start = self.hidden_fn(self.body_name(), params, start);
        let own = Fn { name, asyncness: self.asyncness, output: quote!(-> #output), ..own };
        (vec![own, start], calls_super)
    }

    fn rewrite_super(&self, body: &Group, class: &Type) -> (Group, bool) {
        let mut calls_super = false;
        let (this, side) = (self.this(), self.side());
        let body = supers::rewrite(body, &mut |own| match own {
            Use::Call { keyword, name, arguments } => {
                calls_super = true;
                let mut helper = self.hidden("super");
                helper.set_span(name.span());
                let inner = arguments.stream();
                match self.receiver {
                    Receiver::Instance(_) => quote!(#this.#helper #arguments),
                    Receiver::Class(_) => {
                        let arguments = types::regroup(&arguments, quote!(#this, #inner));
                        quote_spanned!(keyword.span()=> Self::#helper #arguments)
                    }
                }
            }
            Use::Receiver { keyword } => {
                let span = Span::call_site().located_at(keyword.span());
                quote_spanned!(span=> __rt::super_of::<#class, #side>(#this))
            }
            Use::ThroughBase { tokens, .. } => quote!(#(#tokens)*),
        });
        (body, calls_super)
    }

    /// The fn that `super.name(..)` calls. With a `search` for the ancestor's method, it can run
    /// that method's body directly.
    pub fn super_fn(
        &self,
        class: &Type,
        selector: &TokenStream,
        search: Option<TokenStream>,
    ) -> Fn {
        let (this, side, modes, result) = (self.this(), self.side(), self.modes(), self.result());
        let bindings = self.bindings();
        let call = match search {
            Some(search) => {
                quote!(call_super::<#class, #side, _>(#search, #this, (#(#bindings,)*)))
            }
            None => quote_spanned! {self.span()=>
                send(__rt::super_of::<#class, #side>(#this), (#(#bindings,)*))
            },
        };
        let body = quote!({
            static __SITE: __rt::TypedSite<#modes, #result> = __rt::TypedSite::new(#selector);
            __SITE.#call
        });
        let mut helper = self.hidden_fn(self.hidden("super"), self.named_params(), body);
        helper.attrs.extend(quote!(#[track_caller]));
        helper
    }
}

fn count_tokens(tokens: TokenStream) -> usize {
    let count = |token| match token {
        TokenTree::Group(group) => 1 + count_tokens(group.stream()),
        _ => 1,
    };
    tokens.into_iter().map(count).sum()
}

fn split_inner_attrs(body: TokenStream) -> (TokenStream, TokenStream) {
    let parse = |input: syn::parse::ParseStream| {
        let attrs = syn::Attribute::parse_inner(input)?;
        Ok((quote!(#(#attrs)*), input.parse()?))
    };
    syn::parse::Parser::parse2(parse, body.clone()).unwrap_or((TokenStream::new(), body))
}
