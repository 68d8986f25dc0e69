//! One fn of a proxied trait, read as a method of the proxy's class.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::VisitMut;
use syn::{
    FnArg, Lifetime, Pat, ReceiverKind, ReturnType, Safety, Signature, Type, TypeParamBound,
    Visibility, WherePredicate, parse_quote,
};

use super::associated::Associated;
use super::futures::Future;
use super::supertraits::name;
use crate::method::Method;
use crate::method::items::Function;
use crate::method::lowering::{FORWARDED, Lowered, captures_arguments};
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::lifetimes::{all_in, is_elided};
use crate::syntax::text;
use crate::syntax::types::{bare, generic_argument};

/// How a method takes its implementor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Shared,
    /// `self: Arc<Self>`.
    Counted,
    Mutable,
    /// `self: Pin<&mut Self>`.
    Pinned,
    Owned,
    /// `self: Box<Self>`.
    Boxed,
}

pub struct Message {
    /// As the trait has it.
    pub written: Signature,
    pub access: Access,
    /// Whether the method says `where Self: Sized`.
    pub is_for_sized: bool,
    /// Present if `method` is an `async fn`.
    pub future: Option<Future>,
    /// With `&self`, no `Self` and no body.
    pub method: Method,
}

/// Why a fn cannot be a message.
pub struct Obstacle {
    pub at: TokenStream,
    pub cause: &'static str,
}

impl Obstacle {
    pub fn at(at: impl ToTokens, cause: &'static str) -> Self {
        Self { at: at.into_token_stream(), cause }
    }
}

fn obstacle<T>(at: impl ToTokens, cause: &'static str) -> Result<T, Obstacle> {
    Err(Obstacle::at(at, cause))
}

impl Access {
    pub fn is_exclusive(self) -> bool {
        !matches!(self, Self::Shared | Self::Counted)
    }

    pub fn consumes(self) -> bool {
        matches!(self, Self::Owned | Self::Boxed)
    }

    /// With the receiver's lifetime, if that has a name.
    pub fn of(sig: &Signature) -> Result<(Self, Option<Lifetime>), Obstacle> {
        let Some(receiver) = sig.receiver() else {
            return obstacle(&sig.ident, "it takes no `self`, so there is no implementor to ask");
        };
        let by_reference = |is_mutable| if is_mutable { Self::Mutable } else { Self::Shared };
        let ty = match &receiver.kind {
            ReceiverKind::Reference(_, lifetime, mutability) => {
                return Ok((by_reference(mutability.is_some()), lifetime.clone()));
            }
            ReceiverKind::Typed(_, ty) => bare(ty),
            _ => return Ok((Self::Owned, None)),
        };
        let is_self = |ty: &Type| text::of_type(bare(ty)) == "Self";
        match (ty, generic_argument(ty, "Pin")) {
            (Type::Reference(own), _) if is_self(&own.elem) => {
                Ok((by_reference(own.mutability.is_some()), own.lifetime.clone()))
            }
            (_, Some(Type::Reference(own))) if is_self(&own.elem) && own.mutability.is_some() => {
                Ok((Self::Pinned, own.lifetime.clone()))
            }
            _ if is_self(ty) => Ok((Self::Owned, None)),
            _ if generic_argument(ty, "Box").is_some_and(is_self) => Ok((Self::Boxed, None)),
            _ if generic_argument(ty, "Arc").is_some_and(is_self) => Ok((Self::Counted, None)),
            _ => obstacle(ty, "a proxy cannot hold its implementor in this form"),
        }
    }
}

/// A fn whose signature a class's method can have, short of the limits on any method.
pub struct Candidate {
    pub access: Access,
    pub future: Option<Future>,
    pub sig: Signature,
    is_for_sized: bool,
}

impl Candidate {
    /// `native` is how the trait's `async fn`s count.
    pub fn of(
        written: &Signature,
        types: &mut Associated,
        native: Future,
    ) -> Result<Self, Obstacle> {
        let mut sig = written.clone();
        let future = Future::lower(&mut sig, native);
        types.visit_signature_mut(&mut sig);
        let (access, lifetime) = Access::of(&sig)?;
        if let Safety::Unsafe(token) = &sig.safety {
            return obstacle(token, "it is `unsafe`, and safe code can send any message");
        }
        if sig.generics.params.len() > sig.generics.lifetimes().count() {
            return obstacle(&written.generics, "it is generic, and a message has one signature");
        }
        let is_for_sized = take_conditions(&mut sig)?;
        let mut search = Search(Ok(()));
        search.visit_return_type(&sig.output);
        for input in &mut sig.inputs {
            match input {
                FnArg::Receiver(own) => {
                    let this = own.self_token;
                    *own = parse_quote!(&#lifetime #this);
                }
                FnArg::Typed(param) => {
                    search.visit_type(&param.ty);
                    check_opaque(&param.ty)?;
                    match &mut *param.pat {
                        Pat::Ident(own) => {
                            (own.by_ref, own.mutability, own.subpat) = (None, None, None)
                        }
                        other => *other = parse_quote!(_),
                    }
                }
            }
        }
        sig.abi = None;
        search.0.map(|()| Self { access, future, sig, is_for_sized })
    }

    pub fn into_message(
        self,
        written: &Signature,
        attrs: &Attrs,
        errors: &mut Errors,
    ) -> Option<Message> {
        let Self { access, future, sig, is_for_sized } = self;
        errors.clean(|errors| check_result(&sig, errors))?;
        // What is left is for a default body, which stays in the trait.
        let mut attrs = attrs.clone();
        attrs.body = TokenStream::new();
        (attrs.has_macro, attrs.sets_inlining) = (false, false);
        let function = Function { attrs, vis: Visibility::Inherited, sig, body: None };
        let method = Method::parse_proxied(&function, errors)?;
        Some(Message { written: written.clone(), access, is_for_sized, future, method })
    }
}

impl Message {
    /// Whether the result can be seen to borrow from the receiver.
    pub fn lends_receiver(&self) -> bool {
        let Method { output, receiver_lifetime, .. } = &self.method;
        all_in(output).iter().any(|own| is_elided(own) || Some(own) == receiver_lifetime.as_ref())
    }
}

/// A box has one lifetime. The class's method shortens all of its own to that, which the trait's
/// result cannot follow if it is `impl Trait`, or the borrowed output of a future.
fn check_result(sig: &Signature, errors: &mut Errors) {
    let ReturnType::Type(_, output) = &sig.output else { return };
    let receiver = match sig.receiver().map(|own| &own.kind) {
        Some(ReceiverKind::Reference(_, named, _)) => named.clone(),
        _ => None,
    };
    let shared = match sig.asyncness {
        Some(_) => match all_in(output).pop() {
            Some(own) if is_elided(&own) => receiver,
            None => return,
            named => named,
        },
        None if captures_arguments(output) => receiver,
        None => return,
    };
    for input in &sig.inputs {
        let FnArg::Typed(param) = input else { continue };
        let mut ty = (*param.ty).clone();
        Lowered::of(&mut ty, None);
        if all_in(&ty).iter().any(|own| is_elided(own) || Some(own) != shared.as_ref()) {
            let message = "the proxy boxes this result, so all that it may borrow must have one \
                           lifetime; give `self`, the arguments and the result the same `'a`, or \
                           return an owned, concrete type";
            return errors.add(output, message);
        }
    }
}

/// Takes the bounds on `Self` out of a `where` clause, and returns whether `Sized` was one.
fn take_conditions(sig: &mut Signature) -> Result<bool, Obstacle> {
    let mut is_for_sized = false;
    for predicate in sig.generics.where_clause.take().into_iter().flat_map(|own| own.predicates) {
        let WherePredicate::Type(own) = &predicate else {
            sig.generics.make_where_clause().predicates.push(predicate);
            continue;
        };
        for bound in &own.bounds {
            let TypeParamBound::Trait(bound) = bound else { continue };
            match (text::of_type(&own.bounded_ty).as_str(), name(&bound.path).as_str()) {
                ("Self", "Sized") => is_for_sized = true,
                ("Self", "Send" | "Sync" | "Unpin") => {}
                _ => return obstacle(own, "only some implementors meet its `where` clause"),
            }
        }
    }
    Ok(is_for_sized)
}

/// The implementor is given a `dyn` for an `impl Trait` argument, so that must implement the trait.
fn check_opaque(ty: &Type) -> Result<(), Obstacle> {
    let (pointee, is_borrowed) = match bare(ty) {
        Type::Reference(own) => (bare(&own.elem), true),
        ty => (ty, false),
    };
    let Type::ImplTrait(opaque) = pointee else { return Ok(()) };
    let is_forwarded = |bound: &TypeParamBound| {
        let TypeParamBound::Trait(own) = bound else { return true };
        match name(&own.path).as_str() {
            "Send" | "Sync" | "Sized" | "Unpin" | "Read" | "BufRead" | "Write" | "Seek" => true,
            "Into" | "AsRef" | "IntoIterator" | "FnOnce" => !is_borrowed,
            name => FORWARDED.contains(&name),
        }
    };
    match opaque.bounds.iter().all(is_forwarded) {
        true => Ok(()),
        false => obstacle(opaque, "it is generic, and a message has one signature"),
    }
}

/// Looks for `Self`.
struct Search(Result<(), Obstacle>);

impl Visit<'_> for Search {
    fn visit_path(&mut self, path: &syn::Path) {
        if self.0.is_ok() && path.segments.first().is_some_and(|first| first.ident == "Self") {
            let cause = "`Self` is one type for the proxy and another for the implementor";
            self.0 = obstacle(quote!(#path), cause);
        }
        visit::visit_path(self, path);
    }
}
