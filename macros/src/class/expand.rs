//! What a class's struct expands to: itself with a `base`, a descriptor, and the traits.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Type, parse_quote};

use super::{Class, Field};
use crate::block::{Block, Kind};
use crate::syntax::attrs::Attrs;
use crate::syntax::checked::{assert, checked};
use crate::syntax::errors::Errors;
use crate::syntax::types::replace_self;

impl Class {
    pub fn expand(&self, errors: &mut Errors) -> TokenStream {
        let Self { runtime, attrs, vis, ident, .. } = self;
        let base = self.base();
        let fields = self.fields.iter().map(|Field { attrs, vis, ident, ty, .. }| {
            let attrs = attrs.plain();
            quote!(#attrs #vis #ident: #ty)
        });
        let accessors = self.accessors(errors);
        let descriptor = self.descriptor(accessors.is_some());
        let (traits, checks) = (self.traits(&base), self.checks(&base));
        // An error about this field points at the struct's name.
        let base_field = format_ident!("base", span = Span::call_site().located_at(ident.span()));
        quote! {
            #(#attrs)*
            #[repr(C)]
            #vis struct #ident {
                /// The superclass's part of the object.
                #vis #base_field: #base,
                #(#fields,)*
            }

            #accessors

            const _: () = {
                use #runtime::{self as __rt, Unimplemented as _, Unsupplied as _};
                static __DESCRIPTOR: __rt::ClassDescriptor = #descriptor;
                __rt::link!(LinkedClass(<#ident as __rt::ClassType>::descriptor));
                #traits
                #checks
            };
        }
    }

    pub(super) fn base(&self) -> Type {
        let runtime = &self.runtime;
        self.superclass.clone().unwrap_or_else(|| parse_quote!(#runtime::Object))
    }

    fn ty(&self) -> Type {
        let ident = &self.ident;
        parse_quote!(#ident)
    }

    fn accessors(&self, errors: &mut Errors) -> Option<TokenStream> {
        let accessors = |field: &Field| {
            Some(field.property.as_ref()?.accessors(field, &self.vis, &self.runtime))
        };
        let methods: TokenStream = self.fields.iter().filter_map(accessors).collect();
        if methods.is_empty() {
            return None;
        }
        let (ident, runtime) = (&self.ident, self.runtime.clone());
        let mut block =
            Block { runtime, kind: Kind::Properties, ..Block::new(parse_quote!(impl #ident {})) };
        block.read_items(methods, errors);
        Some(block.expand())
    }

    fn descriptor(&self, has_properties: bool) -> TokenStream {
        let Self { ident, name, .. } = self;
        let (class, doc) = (self.ty(), Attrs::of(&self.attrs).doc());
        let fields = self.fields.iter().map(|field| {
            let (cfg, doc, member) = (&field.attrs.cfg, field.attrs.doc(), &field.ident);
            let (name, ty) = (member.unraw().to_string(), &field.ty);
            let ty = replace_self(quote!(#ty), &class);
            let offset = quote!(::core::mem::offset_of!(#ident, #member));
            quote!(#cfg __rt::Field::new::<#ty>(#name, #offset, #doc))
        });
        let properties = self
            .fields
            .iter()
            .filter_map(|field| Some(field.property.as_ref()?.descriptor(field, &class)));
        let accessors = match has_properties {
            true => quote!(__rt::Option::Some(#ident::__PROPERTIES)),
            false => quote!(__rt::Option::None),
        };
        let spec = quote! {
            __rt::ClassSpec {
                name: #name,
                module: ::core::module_path!(),
                doc: #doc,
                fields: &[#(#fields),*],
                properties: &[#(#properties),*],
                blocks: [#accessors, __rt::Supplied::<#ident>::BLOCK],
                dealloc: __rt::Supplied::<#ident>::DEALLOC,
                constructor: __rt::Supplied::<#ident>::CONSTRUCTOR,
                default: __rt::Probe::<#ident>::default_instance,
            }
        };
        // The user's own span makes the recorded location the struct's.
        quote_spanned!(ident.span()=> __rt::ClassDescriptor::new::<#ident>(#spec))
    }

    /// The `unsafe impl`s rest on [`Self::checks`]. They have the macro's span, which
    /// `forbid(unsafe_code)` lets pass, and hold no expression of the user's.
    fn traits(&self, base: &Type) -> TokenStream {
        let Self { ident, is_unsendable, .. } = self;
        let (superclass, root) = match (self.is_root, self.fields.is_empty()) {
            (false, _) => (quote!(__Base), quote!(No)),
            (true, false) => (quote!(__rt::Top), quote!(WithFields)),
            (true, true) => (quote!(__rt::Top), quote!(Fieldless)),
        };
        let checked_base =
            self.superclass.as_ref().map_or(quote!(#base), |own| checked(own, "IsSuperclass"));
        quote! {
            type __Base = #checked_base;

            unsafe impl __rt::ClassType for #ident {
                type Base = __Base;
                type Super = #superclass;

                const DEPTH: __rt::Usize = <__Base as __rt::ClassType>::DEPTH + 1;
                const ROOT: __rt::Root = __rt::Root::#root;
                const UNSENDABLE: __rt::Bool =
                    #is_unsendable || <__Base as __rt::ClassType>::UNSENDABLE;

                #[inline]
                fn descriptor() -> &'static __rt::ClassDescriptor {
                    &__DESCRIPTOR
                }
            }

            unsafe impl __rt::Inherits<#ident> for #ident {}
            // Named out here, where `__A` cannot capture a name of the user's.
            type __Extends = #base;
            unsafe impl<__A: __rt::ClassType> __rt::Inherits<__A> for #ident
            where
                __Extends: __rt::Inherits<__A>,
            {}

            impl __rt::Receiver for #ident {
                #[inline]
                fn __destination(&self) -> __rt::Destination<'_> {
                    __rt::Destination::object(__rt::as_object(self))
                }
            }

            impl ::core::ops::Deref for #ident {
                type Target = #base;

                #[inline]
                fn deref(&self) -> &#base {
                    &self.base
                }
            }
        }
    }

    /// Checks the struct as it finally is, in case another attribute changes it after this one.
    fn checks(&self, base: &Type) -> TokenStream {
        let ident = &self.ident;
        let class = self.ty();
        let mut members = TokenStream::new();
        let inherited = self.superclass.as_ref().filter(|_| !self.is_unsendable);
        let is_sendable = inherited.map(|base| assert(base, "IsSendable")).into_iter();
        let mut checks = quote!(#(let _ = #is_sendable;)*);
        for Field { attrs: Attrs { cfg, .. }, ident, ty, .. } in &self.fields {
            members.extend(quote!(#cfg #ident: _,));
            if !self.is_unsendable {
                let ty = replace_self(quote!(#ty), &class);
                let is_thread_safe = assert(&ty, "IsThreadSafe");
                checks.extend(quote! {
                    #cfg let _: *const #ty = &raw const __this.#ident;
                    #cfg let _ = #is_thread_safe;
                });
            }
        }
        quote! {
            const _: fn(&#ident) = |__this| {
                let #ident { base: _, #members } = __this;
                let _: *const #base = &raw const __this.base;
                #checks
            };
            ::core::assert!(::core::mem::offset_of!(#ident, base) == 0);
        }
    }
}
