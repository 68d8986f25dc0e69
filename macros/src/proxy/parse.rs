//! Reading a proxied trait, and the checks and choices that depend on all of it.

use proc_macro2::Ident;
use quote::quote;
use syn::{Attribute, ItemTrait, TraitItem, Type, WherePredicate, parse_quote};

use super::associated::{Associated, arguments_of};
use super::futures::{Form, Future, is_async_trait};
use super::items::Reader;
use super::message::{Access, Message};
use super::options::{Listing, ProxyOptions};
use super::supertraits::{self, Supertraits};
use super::{Implemented, Proxy};
use crate::method::tags;
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::generics::{Generics, refuse_lifetimes};
use crate::syntax::text;
use crate::syntax::tokens::Push;

impl Proxy {
    /// Leaves `item` as it is to be emitted.
    pub fn parse(options: ProxyOptions, item: &mut ItemTrait, errors: &mut Errors) -> Self {
        let ProxyOptions { objrt, name, remote, mut inherits, defines, unsendable } = options;
        check_header(item, errors);
        let tags = tags::take(&mut item.attrs, errors);
        let is_local = remote.is_none();
        let (ident, arguments) = (&item.ident, item.generics.split_for_impl().1);
        let path: syn::Path = match remote {
            Some(path) if arguments_of(&path).is_empty() => parse_quote!(#path #arguments),
            Some(path) => path,
            None => parse_quote!(#ident #arguments),
        };

        let (mut generics, mut bounds) = split_generics(item);
        bounds.extend(inherits.iter().flat_map(|own| own.supertraits.clone()));
        let listed = inherits.iter().map(|own| &own.path).chain([&path]).map(supertraits::name);
        let supertraits = Supertraits::read(bounds, listed.collect(), errors);
        inherits.retain(|own| own.items.is_some());

        let mut types = Associated::default();
        let own = types.resolve(&path, &item.items, &mut generics, errors);
        let resolve = |own: &Listing| {
            types.resolve(
                &own.path,
                own.items.as_deref().unwrap_or_default(),
                &mut generics,
                errors,
            )
        };
        let inherited: Vec<_> = inherits.iter().map(resolve).collect();
        types.settle(&mut generics, errors);

        let is_send = promises_send(&supertraits, &item.items);
        let native = Future { form: Form::Native, is_send };
        let mut reader = Reader { types: &mut types, is_local, tags, native, defined: &defines };
        let mut traits = vec![reader.read(own, &mut item.items, errors)];
        traits[0].items.push(quote!(#(#defines)*));
        for (mut listing, resolved) in inherits.into_iter().zip(inherited) {
            let mut tags = tags::take(&mut listing.attrs, errors);
            tags.extend_from_slice(&reader.tags);
            let native = listing.attrs.iter().find(|own| is_async_trait(own)).map_or(native, boxed);
            let types = &mut *reader.types;
            let mut reader = Reader { types, is_local: false, tags, native, defined: &[] };
            let read = reader.read(resolved, &mut listing.items.unwrap_or_default(), errors);
            let attrs = listing.attrs;
            traits.push(Implemented { attrs: quote!(#(#attrs)*), ..read });
        }

        let (attrs, vis, is_unsendable) = (Attrs::of(&item.attrs), item.vis.clone(), false);
        let mut proxy = Self {
            objrt,
            attrs,
            vis,
            name,
            generics: Generics::default(),
            supertraits,
            is_unsendable,
            traits,
        };
        proxy.choose_threads(unsendable, errors);
        if proxy.is_guarded() {
            proxy.check_guarded(errors);
        }
        proxy.finish(generics, errors);
        proxy
    }

    /// A proxy crosses threads unless it is told not to, or none of its futures could.
    fn choose_threads(&mut self, unsendable: Option<Ident>, errors: &mut Errors) {
        let must_cross = self.supertraits.has("Send") || self.supertraits.has("Sync");
        if let (Some(option), true) = (&unsendable, must_cross) {
            errors.add(option, "the trait is `Send` or `Sync`, so its proxy is too; remove this");
        }
        let futures: Vec<_> = self.messages().filter_map(|own| own.future).collect();
        let stays = !must_cross && !futures.is_empty() && futures.iter().all(|own| !own.is_send);
        self.is_unsendable = unsendable.is_some() || stays;
    }

    /// Reports what an implementor that is behind a guard cannot do.
    fn check_guarded(&self, errors: &mut Errors) {
        for message in self.messages() {
            if message.access == Access::Counted {
                let text = "a proxy cannot both share its implementor as an `Arc` and lend it as \
                            `&mut self`; take `&self` here";
                errors.add(message.written.receiver(), text);
            } else if message.lends_receiver() {
                let text = "this result borrows from `self`, but the proxy of a trait with `&mut \
                            self` or `self` methods holds its implementor only during a call; \
                            return an owned or `'static` value";
                errors.add(&message.written.output, text);
            }
        }
        if self.supertraits.has("Error") {
            let text = "`Error::source` borrows from `self`, which the proxy of a trait with `&mut \
                        self` methods cannot do; write `inherits(Error: Debug + Display {})` to \
                        leave it out";
            errors.add(&self.name, text);
        }
    }

    /// Tells each method about the class that it is in.
    fn finish(&mut self, mut generics: syn::Generics, errors: &mut Errors) {
        for param in generics.type_params_mut() {
            param.bounds.extend(self.thread_bounds(&param.ident));
        }
        self.generics = Generics::new(&generics);
        let (objrt, is_unsendable) = (&self.objrt, self.is_unsendable);
        for message in self.traits.iter_mut().flat_map(|own| &mut own.messages) {
            let Message { future, method, .. } = message;
            if let Some(Future { is_send, .. }) = *future {
                let threads = |is_local: bool| Some(quote!(#objrt::__private::Threads<#is_local>));
                method.future.threads = threads(!is_send);
                method.future.contents = threads(!is_send || is_unsendable);
            }
            method.respell(&self.generics, errors);
            method.vis = self.vis.clone();
        }
    }

    /// What a parameter must be for the futures that hold it to be `Send`.
    fn thread_bounds(&self, param: &Ident) -> Vec<syn::TypeParamBound> {
        let sent = self.messages().filter(|own| own.future.is_some_and(|own| own.is_send));
        let args = sent.flat_map(|own| &own.method.args).map(|arg| &*arg.param.ty);
        let held: Vec<&Type> = args.filter(|ty| text::mentions(ty, &param.to_string())).collect();
        let is_bare = |ty: &&Type| *param == text::of_type(ty);
        let send = (!held.is_empty()).then(|| parse_quote!(::core::marker::Send));
        let sync = (!held.iter().all(is_bare)).then(|| parse_quote!(::core::marker::Sync));
        send.into_iter().chain(sync).collect()
    }
}

fn check_header(item: &ItemTrait, errors: &mut Errors) {
    refuse_lifetimes(&item.generics, "proxied trait", errors);
    if let Some(token) = &item.unsafety {
        let message = "an `unsafe` trait cannot have a proxy, because a hook could break its \
                       promises; move the methods that need none to a safe trait";
        errors.add(token, message);
    }
}

/// The trait's generics, and its supertraits, which a `where Self: ..` also gives.
fn split_generics(item: &ItemTrait) -> (syn::Generics, Vec<syn::TypeParamBound>) {
    let (mut generics, mut bounds) =
        (item.generics.clone(), Vec::from_iter(item.supertraits.clone()));
    for predicate in generics.where_clause.take().into_iter().flat_map(|own| own.predicates) {
        match predicate {
            WherePredicate::Type(own) if text::of_type(&own.bounded_ty) == "Self" => {
                bounds.extend(own.bounds);
            }
            other => generics.make_where_clause().predicates.push(other),
        }
    }
    (generics, bounds)
}

/// Whether the supertraits let the future of each `async fn` be `Send`.
fn promises_send(supertraits: &Supertraits, items: &[TraitItem]) -> bool {
    let shares_self = |item: &TraitItem| {
        matches!(item, TraitItem::Fn(own) if own.sig.asyncness.is_some()
            && Access::of(&own.sig).is_ok_and(|(access, _)| !access.is_exclusive()))
    };
    supertraits.has("Send") && (supertraits.has("Sync") || !items.iter().any(shares_self))
}

/// How the `async fn`s under this `#[async_trait]` count.
fn boxed(attr: &Attribute) -> Future {
    Future { form: Form::Boxed, is_send: attr.meta.require_path_only().is_ok() }
}
