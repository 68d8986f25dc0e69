//! The hidden fns of a method: the user's body, and what `super` in it calls.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::PatType;
use syn::ext::IdentExt;

use super::Block;
use super::checks::Search;
use crate::method::asynchronous::Guard;
use crate::method::hidden::HiddenFn;
use crate::method::supers::{self, Use};
use crate::method::{Arg, Method, Receiver, Source};
use crate::syntax::compiler::{find, verdict};
use crate::syntax::selector::Namespace;
use crate::syntax::text;
use crate::syntax::tokens::{Push, Runtime, as_tuple, generated_at, local, regroup, respan};

impl Method {
    pub fn body_name(&self) -> Ident {
        self.hidden("objrt")
    }

    /// A protocol's or a category's class may be another crate's, so even its hidden fns need a
    /// trait. A trait also tells Clippy that a fn cannot choose its result, such as a hook's `Ok(())`.
    pub fn hides_in_trait(&self) -> bool {
        let output = text::of_type(&self.output);
        self.is_in_trait || output.contains("Option") || output.contains("Result")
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

    /// The parameter through which a class method's hidden fns get the class.
    fn class_data(&self) -> Option<TokenStream> {
        let this = self.this();
        self.is_class_method().then(|| quote!(#this: &__rt::ClassData,))
    }

    /// A fn that takes the message's receiver and arguments, and gives its result.
    fn generated_fn(&self, name: Ident, body: TokenStream) -> HiddenFn {
        let param = |arg: &Arg| (arg.binding.to_token_stream(), arg.param.ty.to_token_stream());
        let scope = self.attrs.scope();
        HiddenFn {
            attrs: quote!(#scope #[inline]),
            asyncness: None,
            name,
            written_name: None,
            generics: self.generics.clone(),
            this: self.self_param(),
            class: self.class_data(),
            params: self.args.iter().map(param).collect(),
            output: self.return_type(Runtime),
            body,
        }
    }

    /// The user's body, as the code that the runtime calls, and whether it calls `super.name(..)`.
    pub fn bodies(&self, block: &Block, guard: &Guard) -> (Vec<HiddenFn>, bool) {
        let Some(body) = &self.body else { return (Vec::new(), false) };
        let (body, calls_super) = self.rewrite_super(block, body);
        let written = |name| HiddenFn { class: self.class_data(), ..self.written_fn(name, &body) };
        // Most fns lack only the selector, and every further fn costs compile time.
        let takes_the_message = self.params.len() == self.args.len()
            && self.asyncness.is_none()
            && self.boxing.is_none()
            && !self.has_generic_args()
            && !self.attrs.has_macro;
        let (mut code, written) = match takes_the_message {
            true => (written(self.body_name()), None),
            false => {
                let written = written(self.hidden("written"));
                (
                    self.generated_fn(self.body_name(), self.call(&written.name, guard)),
                    Some(written),
                )
            }
        };
        code.params.push((selector_name().into_token_stream(), quote!(__rt::Sel)));
        (written.into_iter().chain([code]).collect(), calls_super)
    }

    /// A block that passes a message on to the user's fn.
    fn call(&self, written: &Ident, guard: &Guard) -> TokenStream {
        let call = |this: TokenStream| {
            let cmd = selector_name();
            let values = self.params.iter().map(|(source, PatType { ty, .. })| match source {
                Source::Arg(binding) => {
                    let arg = self.args.iter().find(|arg| arg.binding == *binding);
                    let lowered = arg.and_then(|arg| arg.lowered.as_ref());
                    lowered.map_or_else(|| quote!(#binding), |lowered| lowered.for_body(binding))
                }
                Source::Cmd => quote!(<#ty as __rt::IsCmdParameter>::of(#cmd)),
                Source::Class => quote!(<#ty as __rt::IsClassParameter>::of(#this)),
            });
            quote_spanned!(self.span()=> Self::#written(#this, #(#values),*))
        };
        self.result_of(&self.this(), Some(guard), call)
    }

    fn rewrite_super(&self, block: &Block, body: &Group) -> (Group, bool) {
        let mut calls_super = false;
        let (this, side) = (self.this(), self.side());
        let body = supers::rewrite(body, &mut |own| match own {
            Use::Call { keyword, name, arguments } if name.unraw() != self.name.unraw() => {
                call_other(block, keyword, name, &this, &arguments)
            }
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
            Use::Receiver { keyword } => super_of(block, &this, &side, keyword.span()),
            Use::Stray { keyword } => keyword.to_token_stream(),
            Use::ThroughBase { tokens, .. } => quote!(#(#tokens)*),
        });
        (body, calls_super)
    }

    /// The fn that `super.name(..)` calls. With a `search` for the ancestor's method, it can run
    /// that method's body directly.
    pub fn super_fn(
        &self,
        block: &Block,
        selector: &TokenTree,
        search: Option<&Search>,
    ) -> HiddenFn {
        let (this, side, bindings) = (self.this(), self.side(), self.bindings());
        let (types, lower) = (self.message_types(), self.lower_args());
        let search = search.map_or_else(|| quote!(__rt::NotFound), ToTokens::to_token_stream);
        let (class, name) = (block.this_class(), self.hash(block.namespace(self)));
        let site = block.generics.site(quote!(__rt::Site), (block.searcher(), &name), selector);
        let at_name = block.this_class_at(self.name.span());
        let is_subclass = quote_spanned!(self.name.span()=> <#at_name as __rt::IsSubclass>::OK);
        let is_subclass =
            (self.hook.is_some() || self.is_in_trait).then(|| quote!(_ = #is_subclass;));
        let body = quote!({
            #is_subclass
            #lower
            #site.call_super::<#class, __rt::#side, _, #types>(#search, #this, (#(#bindings,)*))
        });
        let mut helper = self.generated_fn(self.hidden("super"), body);
        for ((_, ty), arg) in helper.params.iter_mut().zip(&self.args) {
            *ty = arg.written_type().to_token_stream();
        }
        helper.attrs.push(quote!(#[track_caller]));
        helper
    }
}

/// `super.name(..)` in a method of another name. The search gives the types and the selector.
fn call_other(
    block: &Block,
    keyword: &Ident,
    name: &Ident,
    this: &Ident,
    arguments: &Group,
) -> TokenStream {
    let (span, hash) = (name.span(), Namespace::Inherited.hash(&name.unraw().to_string()));
    let class = block.this_class();
    let (at_keyword, at_name) = (block.this_class_at(keyword.span()), block.this_class_at(span));
    let start =
        quote_spanned!(generated_at(keyword.span())=> <#at_keyword as __rt::ClassType>::Super);
    let found = find(quote_spanned!(span=> __rt::Search::<#start, #hash>::NEW), quote!(()), span);
    let selector = verdict(&found);
    let site =
        block.generics.site(quote!(__rt::Site), (&class, &hash), quote!(#selector.selector_or("")));
    let (values, this) = (as_tuple(arguments), respan(this, span));
    quote_spanned!(span=> __rt::Named::call_super::<#at_name>(#found, #site, #this, #values))
}

fn selector_name() -> Ident {
    local("__cmd")
}

/// The receiver that `super` stands for. In a root class, the error is at `span`.
fn super_of(block: &Block, this: &Ident, side: &Ident, span: Span) -> TokenStream {
    let class = block.this_class_at(span);
    quote_spanned! {span=>
        (<#class as __rt::IsSubclass>::OK, __rt::super_of::<#class, __rt::#side>(#this)).1
    }
}
