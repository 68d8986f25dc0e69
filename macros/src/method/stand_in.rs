//! What is emitted for a fn or block with a mistake, so that its uses compile and editors can still
//! complete in it.

use proc_macro2::{Delimiter, Group, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{ReceiverKind, Type, Visibility, parse_quote};

use super::items::{self, Function, Item};
use super::supers;
use crate::syntax::errors::{Errors, placeholder_type};

pub struct StandIn {
    function: Function,
    /// See [`Errors::placeholder`].
    unknown: TokenStream,
}

impl StandIn {
    /// For the fn that the latest error is about.
    pub fn new(mut function: Function, errors: &Errors) -> Self {
        if let Some(syn::FnArg::Receiver(receiver)) = function.sig.inputs.first_mut()
            && matches!(receiver.kind, ReceiverKind::Typed(..))
        {
            let this = receiver.self_token;
            *receiver = parse_quote!(&#this);
        }
        Self { function, unknown: errors.placeholder() }
    }

    /// As a provided method of a trait, which stays usable as `dyn`.
    pub fn provided(&self) -> TokenStream {
        let mut function = Function { vis: Visibility::Inherited, ..self.function.clone() };
        function.body = Some(self.unknown_body());
        let sig = &mut function.sig;
        ForgetSelf(&self.unknown).visit_return_type_mut(&mut sig.output);
        for input in &mut sig.inputs {
            if let syn::FnArg::Typed(param) = input {
                ForgetSelf(&self.unknown).visit_type_mut(&mut param.ty);
            }
        }
        let by_reference =
            sig.receiver().is_some_and(|own| matches!(own.kind, ReceiverKind::Reference(..)));
        if !by_reference || sig.generics.type_params().count() > 0 || sig.asyncness.is_some() {
            let sized = parse_quote!(Self: ::core::marker::Sized);
            sig.generics.make_where_clause().predicates.push(sized);
        }
        sig.constness = None;
        function.into_token_stream()
    }

    fn unknown_body(&self) -> Group {
        Group::new(Delimiter::Brace, self.unknown.clone())
    }
}

impl ToTokens for StandIn {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let body = match &self.function.body {
            Some(body) => supers::neutralize(body, &self.unknown),
            None => self.unknown_body(),
        };
        Function { body: Some(body), ..self.function.clone() }.to_tokens(tokens);
    }
}

/// Replaces the types that a `dyn` trait cannot have.
struct ForgetSelf<'a>(&'a TokenStream);

impl VisitMut for ForgetSelf<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Path(own) if own.path.is_ident("Self") => *ty = placeholder_type(self.0),
            Type::ImplTrait(_) => *ty = placeholder_type(self.0),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }
}

/// An `impl` block whose header has the latest error, as ordinary Rust.
pub fn block(item: TokenStream, errors: &Errors) -> TokenStream {
    let (header, contents) = items::hollow(item);
    // Whatever else is wrong may follow from the header, so it goes unreported for now.
    let stand_in = |item| match item {
        Item::Fn(function) => StandIn::new(*function, errors).into_token_stream(),
        Item::Other(tokens) => tokens,
        Item::Broken(broken) => broken.into_token_stream(),
    };
    let items = items::parse(contents, &mut Errors::default()).into_iter().map(stand_in);
    items::refill(header, quote!(#(#items)*))
}
