//! What each method of a block expands to.
//!
//! It becomes a fn that sends the message, a hidden fn with the user's body, an entry in the
//! block's table, and a check against any ancestor's method of the same name. The compiler's time
//! goes with the number of items and tokens here, so whatever a block can say once is left to it.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::checks::Search;
use super::expand::Parts;
use super::{Block, Kind};
use crate::method::asynchronous::Guard;
use crate::method::{Arg, Method};
use crate::syntax::attrs::Attrs;
use crate::syntax::compiler::{find, verdict};
use crate::syntax::generics::Generics;
use crate::syntax::selector::Namespace;
use crate::syntax::tokens::{Push, Runtime, generated, local};
use crate::syntax::types::{Mode, with_c_thunk};

/// A method, with what the parts of its expansion share.
struct Entry<'a> {
    block: &'a Block,
    method: &'a Method,
    /// Of its Rust name.
    hash: Literal,
    /// A literal, or a constant expression where an ancestor or a protocol may give the selector.
    selector: TokenTree,
    guard: Guard,
    /// The arguments' modes and the result.
    types: TokenStream,
    body: Option<Ident>,
}

/// The local that makes the descriptors of instance or class methods.
pub fn describer(is_class_side: bool) -> Ident {
    local(if is_class_side { "__class" } else { "__instance" })
}

pub fn first_bit_name() -> Ident {
    format_ident!("__FIRST_BIT")
}

impl Block {
    pub(super) fn expand_method(&self, index: usize, class_name: &str, parts: &mut Parts) {
        let (method, index) = (&self.methods[index], Literal::usize_unsuffixed(index));
        let (cfg, namespace) = (&method.attrs.cfg, self.namespace(method));
        let is_inherited = method.hook.is_none() && !self.is_category();
        let (hash, types) = (method.hash(namespace), method.message_types());
        let (first_bit, via) = (self.constant(&first_bit_name()), self.via());
        let site = match self.is_generic() {
            true => quote!(__rt::SitesOf::<Self, #via>::site::<#hash, #types>()),
            false => quote!(__SITES.site::<#hash, #types>()),
        };
        let guard = Guard { bit: quote!(#first_bit + #index), site };
        let (mut hidden, calls_super) = method.bodies(self, &guard);
        let is_constructor = is_inherited && !calls_super && method.is_constructor_of(class_name);
        let overrides_nothing = is_constructor || method.is_proxied;
        let mut selector = self.selector(method, parts);
        let names_selector = method.selector_literal.is_some()
            || method.hook.is_some()
            || self.protocol.is_some()
            || matches!(self.kind, Kind::Properties);
        if !names_selector && !overrides_nothing {
            selector = parts.checks.inherited_selector(&selector);
        }
        let body = method.body.as_ref().map(|_| method.body_name());
        let entry = Entry { block: self, method, hash, selector, guard, types, body };
        let (selector, search) = (&entry.selector, Search::new(self, method, namespace));
        if calls_super {
            hidden.push(method.super_fn(self, selector, is_inherited.then_some(&search)));
        }
        hidden.iter().for_each(|function| parts.add_hidden(function, method));
        self.expand_interface(&entry, parts);
        parts.table.add(method, &entry.hash, &entry.types, entry.descriptor());
        parts.table.outline(method, &self.generics);
        parts.selectors.push(quote!(#cfg #selector,));

        match method.hook {
            Some(hook) => parts.checks.add_hook(method, hook),
            None if overrides_nothing => {}
            None => {
                parts.checks.add_override(method, search, selector, calls_super && is_inherited)
            }
        }
    }

    /// Says which future an `async fn` returns. It is local if an unsendable class is the first to
    /// declare the method, which only a block with no parameters can search its ancestors for.
    pub(super) fn describe_future(&self, method: &mut Method) {
        if method.asyncness.is_none() || method.is_class_method() {
            return;
        }
        let (class, runtime) = (&self.class, &self.runtime);
        let this = self.this_class();
        method.future.contents = Some(quote!(<#this as __rt::ClassType>::Threads));
        method.future.threads = match &self.protocol {
            Some(_) => None,
            None if self.is_generic() || self.is_category() => {
                Some(quote!(<#class as #runtime::ClassType>::Threads))
            }
            None => {
                let search = self.search(&method.hash(Namespace::Inherited));
                let found = verdict(find(search, quote!(()), Span::call_site()));
                Some(
                    quote!(__rt::Threads<{ #found.is_local_or(<__Class as __rt::ClassType>::UNSENDABLE) }>),
                )
            }
        };
    }

    pub(super) fn namespace(&self, method: &Method) -> Namespace {
        // A protocol's method with no body here is the class's, or nobody's, to declare.
        let is_only_adopted = self.protocol.is_some() && method.body.is_none();
        match method.hook {
            None if self.is_category() || is_only_adopted => Namespace::Category,
            None => Namespace::Inherited,
            Some(_) => Namespace::Hook,
        }
    }

    fn selector(&self, method: &Method, parts: &mut Parts) -> TokenTree {
        let own = Literal::string(&method.selector);
        if self.protocol.is_none() || method.hook.is_some() {
            return own.into();
        }
        let (cfg, constant) =
            (&method.attrs.cfg, format_ident!("__SELECTOR_{}", method.plain_name()));
        let hash = method.hash(Namespace::Inherited);
        let protocol = self.this_protocol();
        let search = quote!(__rt::Search::<#protocol, #hash>::NEW);
        let found = verdict(find(search, quote!(()), Span::call_site()));
        let (ty, value) = (quote!(&'static __rt::Str), quote!(#found.selector_or(#own)));
        parts.items.push(self.define(Some(cfg), &constant, ty, value));
        Group::new(Delimiter::None, self.constant(&constant)).into()
    }

    fn expand_interface(&self, entry: &Entry, parts: &mut Parts) {
        let method = entry.method;
        let Method { attrs: Attrs { interface, .. }, vis, .. } = method;
        let signature = match self.kind {
            // The user named a field, so what lints think of the name for a fn is beside the point.
            Kind::Properties => method.signature_named(&generated(&method.name), &self.runtime),
            _ => method.public_signature(&self.runtime),
        };
        let (scope, body) = (method.attrs.scope(), entry.typed_call());
        // The guard belongs at the call site, even where it makes a short body too long to inline.
        // Cargo builds this crate with the debug assertions of the user's profile.
        let inline = match cfg!(debug_assertions) {
            true => quote!(#[inline]),
            false => quote!(#[inline(always)]),
        };
        if !method.is_in_trait {
            parts
                .interface
                .push(quote!(#scope #interface #inline #[track_caller] #vis #signature #body));
        } else if method.hook.is_none() {
            let bound = method.sized_bound();
            parts.declarations.push(quote!(#scope #interface #[track_caller] #signature #bound;));
            parts.interface.push(quote!(#scope #inline #[track_caller] #signature #body));
        }
    }
}

impl Entry<'_> {
    /// The body of the fn that callers see: the first tier, and then a send.
    fn typed_call(&self) -> TokenStream {
        let Self { block, method, hash, selector, guard: Guard { bit, site }, types, body } = self;
        let (span, this, bindings) = (method.span(), method.this(), method.bindings());
        let rest = quote_spanned!(span=> (#(#bindings,)*));
        let class = method.is_class_method().then(|| {
            let class = block.this_class();
            quote!(let #this = __rt::class_object::<#class>();)
        });
        let (as_declared, send) = match method.is_class_method() || block.is_generic() {
            true => {
                let (object, via) = (quote_spanned!(span=> __rt::This::object(#this)), block.via());
                let send = match block.is_generic() {
                    true => quote_spanned!(span=> __rt::SitesOf::<Self, #via>::send),
                    false => quote_spanned!(span=> __SITES.send),
                };
                (
                    quote!(__rt::as_declared(#object, #bit)),
                    quote_spanned!(span=> #send::<#hash, #types>(#object, #rest)),
                )
            }
            false => (
                quote!(__as_declared(#this, #bit)),
                quote_spanned!(span=> __send::<#hash, #types>(#this, #rest)),
            ),
        };
        let send = match method.asyncness {
            Some(_) => method.send_async(site, &quote!(__rt::This::object(#this)), true),
            None => send,
        };
        let lower = method.lower_args();
        let Some(body) = body else { return quote_spanned!(span=> { #class #lower #send }) };
        let cmd = method.cmd.as_ref().map_or_else(
            || quote!(__rt::UNREAD),
            |_| {
                let lazy =
                    block.generics.site(quote!(__rt::LazySel), (block.searcher(), hash), selector);
                quote!(#lazy.get())
            },
        );
        let direct = quote!(Self::#body(#this, #(#bindings,)* #cmd));
        quote_spanned!(span=> { #class #lower if #as_declared { #direct } else { #send } })
    }

    /// The method's entry in its block's table.
    fn descriptor(&self) -> TokenStream {
        let Self { method, selector, guard: Guard { bit, .. }, types, body, .. } = self;
        let (describer, text) = (describer(method.is_class_method()), method.text());
        // The user's own span makes the recorded location the method's.
        let span = method.name.span();
        let mut descriptor = match body {
            // A call coerces what the body's own type cannot, such as a `dyn` object's lifetime.
            Some(body) if method.spelling.may_borrow() => {
                let (this, cmd, args) = (local("__this"), local("__cmd"), method.bindings());
                let code = quote_spanned! {method.span()=>
                    |#this, (#(#args,)*), #cmd| Self::#body(#this, #(#args,)* #cmd)
                };
                quote_spanned!(span=> #describer.adapted::<#types, _>(#code, #selector, #bit, #text))
            }
            Some(body) => {
                quote_spanned!(span=> #describer.defined::<#types>(Self::#body, #selector, #bit, #text))
            }
            None => quote_spanned!(span=> #describer.declared::<#types>(#selector, #bit, #text)),
        };
        descriptor.extend(method.tagged());
        if method.cmd.is_some() {
            descriptor.push(quote!(.reading_selector()));
        }
        if method.export.is_some() {
            descriptor.push(exported(method, &self.block.generics));
            descriptor.extend(method.export_options());
        }
        let Some(body) = body.as_ref().filter(|_| !method.spelling.borrows) else {
            return descriptor;
        };
        with_c_thunk(descriptor, || {
            let this = method.receiver_type(quote!(Self));
            let (modes, result) = (method.modes(), method.result(Runtime));
            quote!(#modes, #result; #this, Self::#body)
        })
    }
}

/// The call that gives an `#[export]` method's descriptor its JSON codec.
fn exported(method: &Method, generics: &Generics) -> TokenStream {
    let name = if method.asyncness.is_some() { "exported_async" } else { "exported" };
    let name = Ident::new(name, method.span());
    let modes: Vec<Mode> = method.args.iter().map(Arg::plain_mode).collect();
    let params = modes.iter().map(|mode| generics.assert(&mode.pointee, "IsJsonParam"));
    let types = method.asyncness.map(|_| method.message_types());
    let result = generics.checked(&method.output, "IsJsonResult");
    // The method's span is where a missing feature is reported.
    quote_spanned! {method.name.span()=>
        .#name::<__rt::Checked<(#(#modes,)*), { 0 #(+ #params)* }>, #result, #types>()
    }
}
