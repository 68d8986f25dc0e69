//! `#[objc_proxy]`: a class around any implementor of an ordinary trait, and a handle to an object
//! of that class which implements the trait by messages.
//!
//! A call goes from the [`handle`] to a method of the class, which `#[objc_class]`'s own code
//! expands, and from its body to the implementor through the `dyn`-compatible [`target`] trait.

mod associated;
mod futures;
mod handle;
mod items;
mod message;
mod options;
mod outline;
mod parse;
mod supertraits;
mod target;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{ItemTrait, Path, Visibility};

use self::message::{Access, Message};
use self::options::ProxyOptions;
use self::supertraits::Supertraits;
use crate::block::Block;
use crate::class;
use crate::method::helpers::without_helpers;
use crate::method::tags;
use crate::outline::if_plugins;
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::{Errors, placeholder_type};
use crate::syntax::generics::Generics;
use crate::syntax::tokens::generated_at;

struct Proxy {
    objrt: TokenStream,
    attrs: Attrs,
    vis: Visibility,
    name: Ident,
    /// The trait's parameters, and then one for each associated type.
    generics: Generics,
    supertraits: Supertraits,
    is_unsendable: bool,
    /// The trait, and then the supertraits that `inherits` lists.
    traits: Vec<Implemented>,
}

/// A trait that the handle implements by messages.
struct Implemented {
    path: Path,
    /// The same with its associated types, as a bound on the implementor.
    bound: Path,
    /// `#[async_trait]`, if the listing has it.
    attrs: TokenStream,
    messages: Vec<Message>,
    /// Associated types, and the items that the user has written for the proxy.
    items: TokenStream,
}

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let parsed = ProxyOptions::parse(options.clone(), &mut errors);
    let (Some(parsed), Some(mut item)) =
        (parsed, errors.note(syn::parse2::<ItemTrait>(item.clone())))
    else {
        let item = without_helpers(item);
        return quote!(#item #errors);
    };
    // A macro that rewrites `async fn`s goes first, so that the proxy is for the trait as it ends up.
    if let Some(last) = item.attrs.iter().rposition(futures::rewrites_async) {
        let first: Vec<_> = item.attrs.extract_if(..=last, |attr| !tags::is_tag(attr)).collect();
        let objrt = &parsed.objrt;
        return quote!(#(#first)* #[#objrt::objc_proxy(#options)] #item);
    }
    let is_remote = parsed.remote.is_some();
    let proxy = Proxy::parse(parsed, &mut item, &mut errors);
    let expansion = match errors.placeholder() {
        unknown if unknown.is_empty() => proxy.expand(),
        unknown => proxy.stand_in(&unknown),
    };
    let item = (!is_remote).then_some(item);
    quote!(#item #expansion #errors)
}

impl Proxy {
    fn messages(&self) -> impl Iterator<Item = &Message> {
        self.traits.iter().flat_map(|own| &own.messages)
    }

    /// Whether some method needs the implementor to itself.
    fn is_guarded(&self) -> bool {
        self.messages().any(|own| own.access.is_exclusive())
    }

    /// Whether every method does, so that the implementor need not be `Sync`.
    fn is_unshared(&self) -> bool {
        !self.is_unsendable
            && self.is_guarded()
            && self.messages().all(|own| own.access.is_exclusive())
    }

    fn takes(&self, access: Access) -> bool {
        self.messages().any(|own| own.access == access)
    }

    /// The name of an item that is made for this proxy.
    fn hidden(&self, role: &str) -> Ident {
        format_ident!("__{}{role}", self.name, span = generated_at(self.name.span()))
    }

    /// The class's type.
    fn class(&self) -> TokenStream {
        let (ident, arguments) = (self.hidden("Object"), self.generics.arguments());
        quote!(#ident #arguments)
    }

    fn expand(&self) -> TokenStream {
        let Self { objrt, attrs, vis, generics, .. } = self;
        let (scope, doc, bounds) = (attrs.for_mentions(), attrs.doc(), generics.bounds());
        let (ident, class, holder) = (self.hidden("Object"), self.class(), self.holder());
        let (name, unsendable) =
            (self.plain_name(), self.is_unsendable.then(|| quote!(unsendable)));
        let declaration = class::expand(
            quote!(name = #name, crate = #objrt, #unsendable),
            quote! {
                #scope #[doc = #doc] #[doc(hidden)]
                #vis struct #ident #generics #bounds { implementor: #holder }
            },
        );
        let mut block = Block::new(syn::parse_quote!(#scope impl #generics #class #bounds {}));
        block.runtime = quote!(#objrt::__private);
        block.methods = self.messages().map(|message| self.class_method(message)).collect();
        let (block, target, handle) = (block.expand(), self.target(), self.handle());
        let outline = if_plugins(|| self.outline());
        quote!(#declaration #block #target #handle #outline)
    }

    fn plain_name(&self) -> String {
        syn::ext::IdentExt::unraw(&self.name).to_string()
    }

    /// A type of the proxy's name, about whose uses the compiler says nothing.
    fn stand_in(&self, unknown: &TokenStream) -> TokenStream {
        let (Self { vis, name, .. }, unknown) = (self, placeholder_type(unknown));
        let params = self.generics.unbounded(&quote!());
        let uses = self.generics.type_names().map(|name| quote!(, *const #name));
        quote!(#vis type #name #params = (#unknown #(#uses)*);)
    }
}
