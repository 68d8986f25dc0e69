//! What an `async fn` adds to a method: a boxed future as its result, and a send that waits for that
//! future's first poll.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Generics, Lifetime, Type, parse_quote};

use super::Method;
use crate::syntax::lifetimes::{self, all_in, is_elided, name_elided};
use crate::syntax::tokens::{Runtime, local};
use crate::syntax::types::{self, bare};

/// The future of an `async fn`.
#[derive(Clone, Default)]
pub struct Future {
    /// How long it borrows for, unless it is `'static`.
    pub lifetime: Option<Lifetime>,
    /// The method's generics before that lifetime joined them, if the body has no use for it.
    pub body_generics: Option<Generics>,
    /// The runtime's `Threads` for its type, unless that is always `Send`.
    pub threads: Option<TokenStream>,
    /// The runtime's `Threads` for its contents, which are `Send` unless this says otherwise.
    pub contents: Option<TokenStream>,
}

impl Method {
    /// The lifetime of an `async fn`'s future, if its arguments or its output borrow: one that the
    /// output has, or else `fresh`. Returns it, and whether it is the receiver's.
    pub(super) fn future_lifetime(
        &self,
        has_borrowed_args: bool,
        fresh: Lifetime,
    ) -> Option<(Lifetime, bool)> {
        let in_output = all_in(&self.output);
        let in_args = self.args.iter().flat_map(|arg| all_in(&arg.param.ty));
        let named = self.receiver_lifetime.as_ref();
        let names_receiver = in_args.chain(in_output.clone()).any(|own| Some(&own) == named);
        if names_receiver || in_output.iter().any(is_elided) {
            return Some((named.cloned().unwrap_or(fresh), !self.is_class_method()));
        }
        let has_lifetimes =
            has_borrowed_args || self.generics.lifetimes().count() > usize::from(named.is_some());
        let named = in_output.into_iter().next().or_else(|| self.unshortened_lifetime());
        named.or(has_lifetimes.then_some(fresh)).map(|own| (own, false))
    }

    /// The `'a` of an argument such as `&'a [&'a str]`, unless it is behind a shorter reference too.
    /// Nothing would then say that `'a` outlives a future of another lifetime.
    fn unshortened_lifetime(&self) -> Option<Lifetime> {
        let references = || self.args.iter().filter_map(|arg| types::borrow(&arg.param.ty));
        references().filter_map(|own| own.lifetime.clone()).find(|name| {
            let mut around = references().filter(|own| all_in(&own.elem).contains(name)).peekable();
            !is_elided(name)
                && around.peek().is_some()
                && around.all(|own| own.lifetime.as_ref() == Some(name))
        })
    }

    /// Makes each argument outlive the future. What is behind a reference does so already, and keeps
    /// its own lifetimes, because those may be invariant.
    pub(super) fn outlive_future(&mut self, future: &Lifetime) {
        let mut longer = Vec::new();
        for arg in &mut self.args {
            let own = outermost_lifetimes(&mut arg.param.ty, future);
            longer.extend(own.into_iter().filter(|own| own != future));
        }
        for param in self.generics.lifetimes_mut().filter(|own| longer.contains(&own.lifetime)) {
            param.bounds.push(future.clone());
        }
    }

    /// The boxed future. `runtime` names the runtime where this is emitted.
    pub(super) fn future_type(&self, runtime: impl ToTokens) -> Type {
        let (Future { lifetime, threads, .. }, output) = (&self.future, &self.output);
        match (lifetime, threads) {
            (None, None) => parse_quote!(#runtime::MethodFuture<#output>),
            (Some(own), None) => parse_quote!(#runtime::BoxFuture<#own, #output>),
            (None, Some(threads)) => parse_quote!(#runtime::FutureOf<'static, #output, #threads>),
            (Some(own), Some(threads)) => parse_quote!(#runtime::FutureOf<#own, #output, #threads>),
        }
    }

    /// The call that marks a descriptor as an `async fn`'s.
    pub fn asynchronous(&self) -> Option<TokenStream> {
        let threads = self.future.threads.clone().unwrap_or_else(|| quote!(__rt::Threads<false>));
        self.asyncness.map(|_| quote!(.asynchronous::<#threads>()))
    }

    /// What keeps `this` alive in the future. One that borrows its receiver needs nothing more.
    fn keep(&self, this: impl ToTokens) -> TokenStream {
        match self.spelling.names_receiver {
            true => quote!(#this),
            false => quote_spanned!(self.span()=> __rt::This::keep(#this)),
        }
    }

    /// What [`Self::keep`] gave, as a reference again.
    fn kept(&self) -> TokenStream {
        let kept = local("__kept");
        if self.spelling.names_receiver { quote!(#kept) } else { quote!(&*#kept) }
    }

    fn boxed(&self, this: impl ToTokens, work: &TokenStream) -> TokenStream {
        let (kept, keep) = (local("__kept"), self.keep(this));
        let boxed = match &self.future.contents {
            Some(threads) => quote_spanned!(self.span()=> <#threads>::boxed),
            None => quote_spanned!(self.span()=> __rt::Box::pin),
        };
        quote_spanned!(self.span()=> let #kept = #keep; #boxed(async move { #work }))
    }

    /// The method's code: a future that does `work` on a reference to `this`.
    ///
    /// Senders jump to the code while nothing is hooked, but a hook may come before the first poll.
    /// So a future that finds that its method's `guard` has changed sends the message after all.
    pub(super) fn start_future(
        &self,
        this: &Ident,
        guard: Option<&Guard>,
        work: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (kept, was_direct) = (self.kept(), local("__was_direct"));
        let work = work(kept.clone());
        let Some(Guard { bit, site }) = guard else { return self.boxed(this, &work) };
        let (object, bindings) = (quote!(__rt::This::object(#kept)), self.bindings());
        let future = self.boxed(
            this,
            &quote_spanned! {self.span()=>
                if #was_direct && !__rt::as_declared(#object, #bit) {
                    #site.call_polled(#object, (#(#bindings,)*), __rt::Location::caller()).await
                } else {
                    #work
                }
            },
        );
        quote!(let #was_direct = __rt::as_declared(__rt::This::object(#this), #bit); #future)
    }

    /// A typed call's send to the object `to`. If code that is cached may run `directly`, that
    /// code's own future waits for the first poll.
    pub fn send_async(&self, site: &TokenStream, to: &TokenStream, directly: bool) -> TokenStream {
        let (own, object, location) = (local("__site"), local("__to"), local("__location"));
        let (kept, bindings) = (self.kept(), self.bindings());
        let values = quote!((#(#bindings,)*));
        let later = self.boxed(
            &object,
            &quote_spanned!(self.span()=> #own.call_polled(#kept, #values, #location).await),
        );
        let later = quote_spanned!(self.span()=> let #location = __rt::Location::caller(); #later);
        let send = match directly {
            true => quote_spanned! {self.span()=>
                if #own.is_direct(#object) { #own.call(#object, #values) } else { #later }
            },
            false => later,
        };
        quote!(let (#own, #object): (_, &__rt::Object) = (#site, #to); #send)
    }

    /// Whether the result can be a future that borrows, as `#[async_trait]` writes one. Any named type
    /// can be an alias of that.
    fn may_return_future(&self) -> bool {
        self.spelling.borrows
            && matches!(bare(&self.output), Type::Path(_))
            && ["Option", "Vec"]
                .iter()
                .all(|own| types::generic_argument(&self.output, own).is_none())
    }

    /// A statement that probes what the runtime needs to keep the arguments and see the output.
    pub(super) fn learn_async(&self) -> Option<TokenStream> {
        (self.asyncness.is_some() || self.may_return_future()).then_some(())?;
        let family = |own: &Option<TokenStream>, ty: &Type| {
            own.clone().unwrap_or_else(|| lifetimes::one(0, ty))
        };
        let args = self.spelling.params.iter().map(|own| family(&own.family, &own.mode.pointee));
        let future = family(&self.spelling.result, &self.result(Runtime));
        let output = types::learn(&self.output);
        let outlasting = self.future_borrows_args().then(|| {
            let (types, args) = (self.message_types(), local("__args"));
            quote!(__rt::learn_outlasting::<#types>(|#args| __rt::outlasts(#args));)
        });
        Some(quote_spanned! {Span::call_site()=>
            __rt::learn_async!(#(#args),*; #future); #output #outlasting
        })
    }

    /// Whether the future has a lifetime that every argument must outlive.
    fn future_borrows_args(&self) -> bool {
        let is_async_trait = |own: &syn::LifetimeParam| own.lifetime.ident == "async_trait";
        self.future.lifetime.is_some() || self.generics.lifetimes().any(is_async_trait)
    }
}

/// A method's guard bit, and the site of its typed call.
pub struct Guard {
    pub bit: TokenStream,
    pub site: TokenStream,
}

/// The lifetimes of `ty` that are behind no reference, once the elided ones among them are `name`.
fn outermost_lifetimes(ty: &mut Type, name: &Lifetime) -> Vec<Lifetime> {
    let mut own = bare(ty).clone();
    let optional =
        types::generic_argument(&own, "Option").filter(|own| types::borrow(own).is_some());
    if let Some(mut reference) = optional.map(|own| bare(own).clone()) {
        let lifetimes = outermost_lifetimes(&mut reference, name);
        *ty = parse_quote!(::core::option::Option<#reference>);
        return lifetimes;
    }
    let Type::Reference(reference) = &mut own else {
        name_elided(ty, name);
        return all_in(ty);
    };
    let lifetime = reference.lifetime.take().filter(|own| !is_elided(own));
    let lifetime = reference.lifetime.insert(lifetime.unwrap_or_else(|| name.clone())).clone();
    *ty = own;
    vec![lifetime]
}
