//! The pieces that a method expands to. All expect the runtime to be in scope as `__rt`.

use std::borrow::Cow;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Type;

use super::method::{Arg, Method, Receiver};
use crate::syntax::text;

/// Only a program with the C interface pays for compiling these. The snapshot is of one without.
const WITH_C_THUNKS: bool = cfg!(all(feature = "c-api", not(test)));

/// What identifies a method in the expansion.
pub struct Key {
    /// Of its Rust name.
    pub hash: Literal,
    /// A literal, or a constant where a protocol gives the selector.
    pub selector: TokenStream,
    pub bit: Literal,
}

/// The local that makes the descriptors of instance or class methods.
pub fn describer(is_class_side: bool) -> Ident {
    Ident::new(if is_class_side { "__class" } else { "__instance" }, Span::mixed_site())
}

impl Method {
    pub fn span(&self) -> Span {
        Span::call_site().located_at(self.name.span())
    }

    pub(super) fn hidden(&self, prefix: &str) -> Ident {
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

    pub(super) fn arrow(&self, result: TokenStream) -> TokenStream {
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

    /// The arguments' modes and the result, with a comma between.
    pub fn message_types(&self) -> TokenStream {
        let (modes, result) = (self.modes(), self.result());
        quote!(#modes, #result)
    }

    /// The signature as text, the parameters' names, and the doc comment.
    pub fn text(&self) -> TokenStream {
        let args = self.args.iter().map(Arg::text);
        let this = (!self.is_class_method()).then(|| "&self".to_owned());
        let params: Vec<String> = this.into_iter().chain(args).collect();
        let prefix = self.asyncness.map_or("", |_| "async ");
        let mut source = format!("{prefix}fn {}({})", self.name, params.join(", "));
        match text::of_type(&self.output).as_str() {
            "()" => {}
            output => source += &format!(" -> {output}"),
        }
        let names: String = self.args.iter().map(|arg| arg.plain_name() + ",").collect();
        let doc = self.attrs.doc();
        quote!([#source, #names, #doc])
    }

    /// The types to probe.
    pub fn types(&self) -> impl Iterator<Item = Cow<'_, Type>> {
        let result = match self.asyncness {
            Some(_) => Cow::Owned(Type::Verbatim(self.result())),
            None => Cow::Borrowed(&self.output),
        };
        self.args.iter().map(|arg| Cow::Borrowed(&arg.mode.pointee)).chain([result])
    }

    pub(super) fn self_param(&self) -> Option<TokenStream> {
        match &self.receiver {
            Receiver::Instance(this) => Some(quote_spanned!(this.span=> &#this,)),
            Receiver::Class(_) => None,
        }
    }

    /// The receiver, inside a hidden fn.
    pub(super) fn this(&self) -> TokenStream {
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

    /// The static of a send that is not in the block's table.
    pub fn site(&self, selector: &TokenStream) -> TokenStream {
        let types = self.message_types();
        quote!(static __SITE: __rt::TypedSite<#types> = __rt::TypedSite::new(#selector);)
    }

    /// The body of the fn that callers see: the first tier, and then a send.
    pub(super) fn typed_call(&self, key: &Key, types: &TokenStream) -> TokenStream {
        let Key { hash, selector, bit } = key;
        let (this, body, bindings) = (self.this(), self.body_name(), self.bindings());
        let (find_class, as_declared, send, to) = match self.is_class_method() {
            true => (
                Some(quote!(let #this = __rt::class_object::<__Class>();)),
                quote!(__rt::as_declared),
                quote!(__SITES.send),
                quote!(__rt::This::object(#this)),
            ),
            false => {
                (None, quote!(__as_declared), quote_spanned!(self.span()=> __send), this.clone())
            }
        };
        let cmd = match self.cmd {
            Some(_) => {
                quote!({ static __SEL: __rt::LazySel = __rt::LazySel::new(#selector); __SEL.get() })
            }
            None => quote!(__rt::UNREAD),
        };
        let send = quote_spanned!(self.span()=> #send::<#hash, #types>(#to, (#(#bindings,)*)));
        let call = match self.body {
            Some(_) => quote! {
                if #as_declared(#to, #bit) { Self::#body(#this, #(#bindings,)* #cmd) } else { #send }
            },
            None => send,
        };
        quote_spanned!(self.span()=> { #find_class #call })
    }

    /// The method's entry in its block's table.
    pub(super) fn descriptor(&self, key: &Key, types: &TokenStream) -> TokenStream {
        let Key { selector, bit, .. } = key;
        let (text, name, span) = (self.text(), self.body_name(), self.name.span());
        let describer = describer(self.is_class_method());
        // The user's own span makes the recorded location the method's.
        let call = match self.body {
            Some(_) => {
                quote_spanned!(span=> defined::<#types>(Self::#name, #selector, #bit, #text))
            }
            None => quote_spanned!(span=> declared::<#types>(#selector, #bit, #text)),
        };
        let reads_selector = self.cmd.as_ref().map(|_| quote!(.reading_selector()));
        let exported = self.export.as_ref().map(|_| self.exported());
        let descriptor = quote!(#describer.#call #reads_selector #exported);
        if !WITH_C_THUNKS {
            return descriptor;
        }
        let this = if self.is_class_method() { quote!(__rt::ClassData) } else { quote!(Self) };
        let body = self.body.as_ref().map(|_| quote!(; #this, Self::#name));
        quote!(__rt::with_c_thunk!([#types #body] #descriptor))
    }

    /// The call that gives an `#[export]` method's descriptor its JSON codec.
    fn exported(&self) -> TokenStream {
        let (modes, output) = (self.args.iter().map(|arg| &arg.mode), &self.output);
        let name = if self.asyncness.is_some() { "exported_async" } else { "exported" };
        let name = Ident::new(name, self.span());
        // The tuple has the method's span, so that is where an unfit parameter is reported.
        quote_spanned!(self.name.span()=> .#name::<(#(#modes,)*), #output>())
    }
}
