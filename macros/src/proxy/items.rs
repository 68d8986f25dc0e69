//! Deciding what becomes of each item of a proxied trait.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, TraitItem, TraitItemFn, Type, parse_quote};

use super::associated::{Associated, Resolved};
use super::futures::Future;
use super::message::{Candidate, Obstacle};
use super::{Implemented, supertraits};
use crate::method::tags;
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::text;
use crate::syntax::tokens::Push;

/// What reading the items of one trait needs to know.
pub struct Reader<'a> {
    pub types: &'a mut Associated,
    /// Whether the items are the trait itself, and not a listing of it.
    pub is_local: bool,
    pub tags: Vec<String>,
    /// How its `async fn`s count.
    pub native: Future,
    pub defined: &'a [TraitItem],
}

impl Reader<'_> {
    /// Takes the helpers out of `items`, and restates the `async fn`s that must be `Send`.
    pub fn read(
        &mut self,
        resolved: Resolved,
        items: &mut Vec<TraitItem>,
        errors: &mut Errors,
    ) -> Implemented {
        let Resolved { path, bound, items: types } = resolved;
        let mut read =
            Implemented { path, bound, attrs: quote!(), messages: Vec::new(), items: types };
        for item in std::mem::take(items) {
            let is_defined = self.defined.iter().any(|own| name_of(own) == name_of(&item));
            match item {
                TraitItem::Fn(function) => {
                    let variants = Attrs::variants(function.attrs.clone(), is_helper);
                    for attrs in &variants {
                        let mut function = without_helpers(&function, attrs, variants.len() > 1);
                        self.read_fn(&mut function, attrs, is_defined, &mut read, errors);
                        items.push(TraitItem::Fn(function));
                    }
                    continue;
                }
                TraitItem::Const(ref own) if !is_defined => {
                    let cause = "a constant belongs to a type, so there is no implementor to ask";
                    let obstacle = Obstacle::at(&own.ident, cause);
                    self.leave(&item, own.default.is_some(), obstacle, &mut read, errors);
                }
                TraitItem::Const(_) | TraitItem::Type(_) => {}
                ref other => errors.add(
                    other,
                    "the attribute cannot see the methods that a macro would make; write them out",
                ),
            }
            items.push(item);
        }
        read
    }

    fn read_fn(
        &mut self,
        function: &mut TraitItemFn,
        attrs: &Attrs,
        is_defined: bool,
        read: &mut Implemented,
        errors: &mut Errors,
    ) {
        let has_body = function.default.is_some();
        let candidate = Candidate::of(&function.sig, self.types, self.native);
        let is_adapter =
            |own: &Candidate| has_body && own.access.consumes() && wraps(own, &read.path);
        let obstacle = match candidate {
            Ok(_) if is_defined => Obstacle::at(&function.sig.ident, "`defines` has it"),
            Ok(candidate) if is_adapter(&candidate) => {
                Obstacle::at(&function.sig.ident, "its default body wraps the proxy itself")
            }
            Ok(candidate) => {
                if let Some(mut message) = candidate.into_message(&function.sig, attrs, errors) {
                    message.method.tags.extend_from_slice(&self.tags);
                    read.messages.push(message);
                }
                if self.is_local && self.native.is_send && function.sig.asyncness.is_some() {
                    self.native.restate(function);
                }
                return;
            }
            Err(obstacle) => obstacle,
        };
        // A hook that counts on the tag would never run.
        if let Some(helper) = attrs.helpers.first().filter(|_| has_body || is_defined) {
            errors.add(
                helper,
                format!("this fn is no message, because {}; remove this", obstacle.cause),
            );
        } else if !is_defined {
            self.leave(&*function, has_body, obstacle, read, errors);
        }
    }

    /// An item that is no message must have a body for the proxy to use.
    fn leave(
        &self,
        item: impl ToTokens,
        has_body: bool,
        Obstacle { at, cause }: Obstacle,
        read: &mut Implemented,
        errors: &mut Errors,
    ) {
        let remedy = match (has_body, self.is_local) {
            (true, true) => return,
            (true, false) => return read.items.push(item.into_token_stream()),
            (false, true) => {
                "give it a default, or write the proxy's own in `defines(..)` after the proxy's name"
            }
            (false, false) => {
                "write the proxy's own here, or leave it out if the trait has a default"
            }
        };
        errors.add(at, format!("the proxy cannot pass this on, because {cause}; {remedy}"));
    }
}

/// Whether a fn that consumes `self` looks like `fn boxed(self) -> Box<dyn Trait>`. It must wrap the
/// proxy and not the implementor, or the hooks would be left behind.
fn wraps(Candidate { sig, .. }: &Candidate, path: &syn::Path) -> bool {
    let result = Type::Verbatim(sig.output.to_token_stream());
    text::mentions(&result, &supertraits::name(path)) || text::mentions(&result, "impl")
}

fn is_helper(attr: &Attribute) -> bool {
    tags::is_tag(attr) || attr.path().is_ident("selector")
}

/// A fn with a helper inside `cfg_attr` is written once for each variant of its attributes.
fn without_helpers(function: &TraitItemFn, variant: &Attrs, is_split: bool) -> TraitItemFn {
    let mut function = function.clone();
    function.attrs.retain(|attr| !is_helper(attr));
    if is_split {
        let attrs: TokenStream = variant.plain();
        function.attrs = parse_quote!(#attrs);
    }
    function
}

fn name_of(item: &TraitItem) -> Option<&Ident> {
    match item {
        TraitItem::Fn(own) => Some(&own.sig.ident),
        TraitItem::Const(own) => Some(&own.ident),
        _ => None,
    }
}
