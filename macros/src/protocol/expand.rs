//! What a protocol expands to: the trait, an impl of it that sends messages, and a descriptor.

use proc_macro2::{Group, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ItemTrait;
use syn::ext::IdentExt;

use super::Protocol;
use super::defaults::has_default;
use crate::method::table::{Table, learn_types};
use crate::method::{Method, Receiver};
use crate::outline::{self, if_plugins};
use crate::syntax::attrs::Attrs;
use crate::syntax::compiler::dyn_of;
use crate::syntax::selector::{Namespace, interned};

impl Protocol {
    /// The trait, with its parameters as arguments.
    pub(super) fn this(&self) -> TokenStream {
        let (ident, arguments) = (&self.header.ident, self.generics.arguments());
        quote!(#ident #arguments)
    }

    pub fn expand(&self) -> TokenStream {
        let ItemTrait { attrs, vis, ident, supertraits, .. } = &self.header;
        let (runtime, supertraits) = (&self.runtime, supertraits.iter());
        let (this, generics, bounds) = (self.this(), &self.generics, self.generics.bounds());
        let (params, arguments) = (generics.with_defaults(), generics.arguments());
        let any = generics.unbounded(&quote!(: ?#runtime::Sized));
        let uses = generics.type_names().map(|name| quote!(#runtime::PhantomData<#name>));
        let uses = (!generics.is_empty()).then(|| quote!(Parameters(#(#uses),*)));
        let declarations = self.methods.iter().map(|method| self.declare(method));
        let stand_ins = &self.stand_ins;
        let marker = format_ident!("__{}Marker", ident, span = Span::call_site());
        let (traits, table, descriptor) = (self.traits(), self.table(), self.descriptor());
        let (defaults, outline) = (self.defaults(), if_plugins(|| self.outline()));
        // With the user's span, so that a note about this bound points at the trait.
        let adopted = quote_spanned!(ident.span()=> #runtime::Adopts<#marker #arguments>);
        let attrs = Attrs::of(attrs);
        let (scope, attrs) = (attrs.for_mentions(), attrs.plain());
        quote! {
            #attrs
            #vis trait #ident #params: #adopted + #runtime::Conformer #(+ #supertraits)* #bounds {
                #(#declarations)*
                #(#stand_ins)*
            }

            #[doc(hidden)]
            #vis enum #marker #any { #uses }

            #scope
            const _: () = {
                use #runtime as __rt;

                impl #generics __rt::IsProtocol for dyn #this #bounds {}

                impl #generics __rt::StandsFor for #marker #arguments #bounds {
                    type Protocol = dyn #this;
                }

                #traits
                #table
                #defaults
                #descriptor
                #outline
            };
        }
    }

    /// `AnyConformer` implements the trait by sending messages, and so lets any object be one.
    fn traits(&self) -> TokenStream {
        let (ident, supertraits) = (&self.header.ident, &self.supertraits);
        let (this, generics, bounds) = (self.this(), &self.generics, self.generics.bounds());
        let (arguments, predicates, pieces) =
            (generics.arguments(), generics.predicates(), generics.pieces());
        let (any, with_any) = (
            generics.unbounded(&quote!()),
            generics.and(quote!(__P: ?::core::marker::Sized + #this)),
        );
        let descriptor = match generics.is_empty() {
            true => quote!(&__DESCRIPTOR),
            false => quote!(__rt::ProtocolDescriptor::of::<Self>(__describe::#arguments)),
        };
        let are_allowed =
            supertraits.iter().map(|path| generics.assert(dyn_of(path), "IsSupertrait"));
        let is_required = |method: &&Method| method.optional.is_none() && method.body.is_none();
        let required = self.methods.iter().filter(is_required).map(|method| {
            let (scope, signature, send) =
                (method.attrs.scope(), method.public_signature(&self.runtime), self.send(method));
            quote!(#scope #[inline] #[track_caller] #signature { #send })
        });
        quote! {
            type __Protocol #any = __rt::Checked<dyn #this, { 0 #(+ #are_allowed)* }>;

            impl #with_any #this for __rt::AnyConformer<__P>
            where
                #predicates
                #(Self: #supertraits,)*
            {
                #(#required)*
            }

            __rt::protocol!(#ident #pieces, __Protocol #arguments, #descriptor);

            impl #generics ::core::ops::Deref for dyn #this #bounds {
                type Target = __rt::Object;

                #[inline]
                fn deref(&self) -> &__rt::Object {
                    __rt::Conformer::__object(self)
                }
            }

            impl #generics __rt::Receiver for dyn #this #bounds {
                #[inline]
                fn __destination(&self) -> __rt::Destination<'_> {
                    __rt::Destination::object(self)
                }
            }
        }
    }

    fn table(&self) -> TokenStream {
        let this = self.this();
        let mut table = Table::new(&self.generics, quote!(dyn #this), quote!(()));
        for method in &self.methods {
            let hash = method.hash(Namespace::Inherited);
            table.add(method, &hash, &method.message_types(), self.table_entry(method));
            table.outline(method, &self.generics);
        }
        table.expand(TokenStream::new())
    }

    fn outline(&self) -> TokenStream {
        let (this, supertraits) = (self.this(), &self.supertraits);
        let header = crate::syntax::text::of(quote!(#(#supertraits)+*));
        let fields = supertraits.iter().map(|path| {
            outline::member(&crate::syntax::text::of(path), dyn_of(path), &self.generics)
        });
        let members = quote! {
            __rt::Members {
                declared: __rt::Declared::Protocol(__rt::Protocol::of::<Self>),
                header: #header,
                fields: &[#(#fields),*],
                methods: [<Self as __rt::Table<()>>::OUTLINE.methods, &[]],
            }
        };
        outline::declaration(quote!(dyn #this), &self.generics, members)
    }

    fn descriptor(&self) -> TokenStream {
        let ItemTrait { attrs, ident, .. } = &self.header;
        let (name, doc) = (ident.unraw().to_string(), Attrs::of(attrs).doc());
        let (this, generics, bounds) = (self.this(), &self.generics, self.generics.bounds());
        let supertraits =
            self.supertraits.iter().map(|path| generics.checked(dyn_of(path), "IsSupertrait"));
        let methods = self.methods.iter().map(|method| {
            let (cfg, is_optional) = (&method.attrs.cfg, method.optional.is_some());
            let (hash, has_default) = (method.hash(Namespace::Inherited), has_default(method));
            let method = quote!(<dyn #this as __rt::Declares<#hash, _, ()>>::METHOD);
            quote!(#cfg __rt::ProtocolMethod::new(#method, #is_optional, #has_default))
        });
        let learn = learn_types(self.methods.iter());
        let descriptor = quote! {
            __rt::ProtocolDescriptor {
                name: #name,
                module: ::core::module_path!(),
                doc: #doc,
                supertraits: &[#(<#supertraits as __rt::IsSupertrait>::KIND),*],
                methods: &[#(#methods),*],
                learn: [__rt::learn_protocol::<dyn #this>, #learn],
                cache: __rt::ProtocolCache::empty(),
            }
        };
        match generics.is_empty() {
            true => quote! {
                static __DESCRIPTOR: __rt::ProtocolDescriptor = #descriptor;
                __rt::link!(LinkedProtocol(__rt::Protocol::of::<dyn #this>));
            },
            false => quote! {
                fn __describe #generics() -> __rt::ProtocolDescriptor #bounds { const { #descriptor } }
            },
        }
    }

    /// The method as the trait has it. One that a class may leave out is provided, and sends the
    /// message.
    fn declare(&self, method: &Method) -> TokenStream {
        let (runtime, Attrs { interface, body: attrs, .. }) = (&self.runtime, &method.attrs);
        let (scope, bound) = (method.attrs.scope(), method.sized_bound());
        let signature = method.public_signature(runtime);
        let head = quote!(#scope #interface #[track_caller] #signature #bound);
        let send = self.send(method);
        match (&method.optional, &method.body) {
            (None, None) => quote!(#attrs #head;),
            (None, Some(_)) => quote!(#[inline] #head { use #runtime as __rt; #send }),
            (Some(_), None) => quote!(#attrs #head { use #runtime as __rt; #send }),
            (Some(_), Some(body)) => {
                let (selector, receiver) = (interned(&method.selector), receiver(method));
                let fallback = self.fallback(method, body);
                quote! {
                    #head {
                        use #runtime as __rt;
                        if __rt::implements(#receiver, #selector) { #send } else { #fallback }
                    }
                }
            }
        }
    }

    /// Statements that run an optional method's body. As a fn of its own, the body has its
    /// attributes, its parameters and the location of its panics to itself.
    fn fallback(&self, method: &Method, body: &Group) -> TokenStream {
        let (protocol, name) = (self.this(), format_ident!("__fallback"));
        let (generics, arguments, bounds) =
            (&self.generics, self.generics.arguments(), self.generics.bounds());
        let function = method.written_fn(name.clone(), body).definition();
        let (this, sized, maybe_sized) = match &method.receiver {
            Receiver::Instance(this) => (quote!(#this,), None, Some(quote!(+ ?__rt::Sized))),
            Receiver::Class(_) => (quote!(), Some(quote!(+ __rt::Sized)), None),
        };
        let (scope, bindings) = (Attrs::of(&self.header.attrs).for_mentions(), method.bindings());
        let call = quote!(<Self as __Fallback #arguments>::#name(#this #(#bindings),*));
        let result = method.boxing.iter().fold(call, |result, boxing| boxing.apply(result));
        let with_any = generics.and(quote!(__T: #protocol #maybe_sized));
        quote! {
            #scope trait __Fallback #generics: #protocol #sized #bounds { #function }
            #scope impl #with_any __Fallback #arguments for __T #bounds {}
            #result
        }
    }

    fn send(&self, method: &Method) -> TokenStream {
        let (types, to, bindings) = (method.message_types(), receiver(method), method.bindings());
        let (this, name) = (self.this(), method.hash(Namespace::Inherited));
        let sites = self.generics.are_in(&types).then(|| quote!(__rt::SitesOf::<dyn #this, ()>));
        let site = sites.is_none().then(|| method.site(&method.selector));
        if method.asyncness.is_some() {
            let own =
                sites.map_or(quote!(&__SITE), |sites| quote!(#sites::site::<#name, #types>()));
            // A default body has no guard bit by which to notice a later hook.
            let send = method.send_async(&own, &to, !has_default(method));
            return quote!(#site #send);
        }
        match sites {
            Some(sites) => quote!(#sites::send::<#name, #types>(#to, (#(#bindings,)*))),
            None => quote!(#site __SITE.call(#to, (#(#bindings,)*))),
        }
    }
}

fn receiver(method: &Method) -> TokenStream {
    match &method.receiver {
        Receiver::Instance(this) => quote!(__rt::Conformer::__object(#this)),
        Receiver::Class(_) => {
            quote!(__rt::This::object(__rt::class_data(<Self as __rt::Conformer>::__class())))
        }
    }
}
