//! The pieces that any method expands to. All expect the runtime to be in scope as `__rt`.

use std::borrow::Cow;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;

use super::asynchronous::Guard;
use super::{Arg, Method, Receiver};
use crate::syntax::selector::Namespace;
use crate::syntax::tokens::{Runtime, generated_at};
use crate::syntax::{text, types};

impl Method {
    pub fn span(&self) -> Span {
        generated_at(self.name.span())
    }

    pub fn hash(&self, namespace: Namespace) -> Literal {
        namespace.hash(&self.plain_name())
    }

    pub fn bindings(&self) -> Vec<&Ident> {
        self.args.iter().map(|arg| &arg.binding).collect()
    }

    pub fn modes(&self) -> TokenStream {
        let modes = self.args.iter().map(|arg| &arg.mode);
        quote!((#(#modes,)*))
    }

    /// The type that the message returns. `runtime` names the runtime where this is emitted.
    pub fn result(&self, runtime: impl ToTokens) -> Cow<'_, Type> {
        match self.asyncness {
            Some(_) => Cow::Owned(self.future_type(runtime)),
            None => Cow::Borrowed(&self.output),
        }
    }

    /// The same, as a signature has it.
    pub fn return_type(&self, runtime: impl ToTokens) -> Option<TokenStream> {
        types::arrow(&self.result(runtime))
    }

    /// The runtime's name for whether this is an instance or a class method.
    pub fn side(&self) -> Ident {
        Ident::new(if self.is_class_method() { "Meta" } else { "Instance" }, Span::call_site())
    }

    /// The type that the method's code takes, which for an instance method is `instance`.
    pub fn receiver_type(&self, instance: TokenStream) -> TokenStream {
        if self.is_class_method() { quote!(__rt::ClassData) } else { instance }
    }

    /// The arguments' modes and the result, with a comma between.
    pub fn message_types(&self) -> TokenStream {
        self.spelling.types(self.result(Runtime))
    }

    /// The signature as text, the parameters' names, and the doc comment.
    pub fn text(&self) -> TokenStream {
        let args = self.args.iter().map(Arg::text);
        let this = self.self_param().map(|this| text::of(this).trim_end_matches([',', ' ']).into());
        let params: Vec<String> = this.into_iter().chain(args).collect();
        let prefix = self.asyncness.map_or("", |_| "async ");
        let mut source =
            format!("{prefix}fn {}{}({})", self.name, text::of(&self.generics), params.join(", "));
        match text::of_type(self.written_output()).as_str() {
            "()" => {}
            output => source += &format!(" -> {output}"),
        }
        // The result's lifetime has that name only in generated code.
        const GENERATED: [(&str, &str); 5] = [
            ("<'__result>", ""),
            ("<'__result, ", "<"),
            (": '__result", ""),
            ("&'__result ", "&"),
            ("'__result", "'_"),
        ];
        for (generated, elided) in GENERATED {
            source = source.replace(generated, elided);
        }
        let names: String = self.args.iter().map(|arg| arg.plain_name() + ",").collect();
        let doc = self.attrs.doc();
        quote!([#source, #names, #doc])
    }

    /// The types to probe.
    pub fn types(&self) -> impl Iterator<Item = Cow<'_, Type>> {
        self.args.iter().map(|arg| Cow::Borrowed(&arg.mode.pointee)).chain([self.result(Runtime)])
    }

    pub fn self_param(&self) -> Option<TokenStream> {
        match &self.receiver {
            Receiver::Instance(this) => {
                let lifetime = &self.receiver_lifetime;
                Some(quote_spanned!(this.span=> &#lifetime #this,))
            }
            Receiver::Class(_) => None,
        }
    }

    /// What keeps a trait with this method usable as `dyn`.
    pub fn sized_bound(&self) -> Option<TokenStream> {
        (self.is_class_method() || self.has_generic_args())
            .then(|| quote!(where Self: ::core::marker::Sized))
    }

    /// The signature that callers see. `runtime` names the runtime where this is emitted.
    pub fn public_signature(&self, runtime: &TokenStream) -> TokenStream {
        self.signature_named(&self.name, runtime)
    }

    pub fn signature_named(&self, name: &Ident, runtime: &TokenStream) -> TokenStream {
        let (this, bindings) = (self.self_param(), self.bindings());
        let types = self.args.iter().map(Arg::written_type);
        let (generics, output) = (&self.generics, self.return_type(runtime));
        quote_spanned!(self.span()=> fn #name #generics(#this #(#bindings: #types),*) #output)
    }

    /// A block with the message's result, given how to `call` the user's fn on a receiver. It boxes
    /// an `impl Trait`, and the future of an `async fn`, which keeps `this` alive.
    pub fn result_of(
        &self,
        this: &Ident,
        guard: Option<&Guard>,
        call: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let boxed = |result| match &self.boxing {
            Some(boxing) => boxing.apply(result),
            None => result,
        };
        if self.asyncness.is_none() {
            let result = boxed(call(quote!(#this)));
            return quote!({ #result });
        }
        let future = self.start_future(this, guard, |kept| {
            let (call, output) = (call(kept), &self.output);
            let result = boxed(quote!(#call.await));
            match self.boxing {
                Some(_) => quote!(::core::convert::identity::<#output>(#result)),
                None => result,
            }
        });
        quote_spanned!(self.span()=> { #future })
    }

    /// Statements that turn the caller's `impl Trait` arguments into the message's.
    pub fn lower_args(&self) -> TokenStream {
        let lower = |arg: &Arg| Some(arg.lowered.as_ref()?.lower(&arg.binding, &arg.param.ty));
        self.args.iter().filter_map(lower).collect()
    }

    /// The static of a send that is not in the block's table.
    pub fn site(&self, selector: impl ToTokens) -> TokenStream {
        let types = self.message_types();
        quote!(static __SITE: __rt::TypedSite<#types> = __rt::TypedSite::new(#selector);)
    }
}
