//! What a class's struct expands to: itself with a `base`, a descriptor, and the traits.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Type, parse_quote};

use super::{Class, Field};
use crate::block::{Block, Kind};
use crate::syntax::compiler::assert;
use crate::syntax::errors::Errors;
use crate::syntax::tokens::{generated_at, replace_self};

impl Class {
    pub fn expand(&self, errors: &mut Errors) -> TokenStream {
        let Self { runtime, attrs, vis, ident, .. } = self;
        let base = self.base();
        let fields = self.fields.iter().map(|Field { attrs, vis, ident, ty, .. }| {
            let attrs = attrs.plain();
            quote!(#attrs #vis #ident: #ty)
        });
        let accessors = self.accessors(errors);
        let class = self.implement(accessors.as_ref());
        let accessors = accessors.as_ref().map(Block::expand);
        // An error about this field points at the struct's name.
        let base_field = format_ident!("base", span = generated_at(ident.span()));
        let (scope, attrs) = (attrs.for_mentions(), attrs.plain());
        quote! {
            #attrs
            #[repr(C)]
            #vis struct #ident {
                /// The superclass's part of the object.
                #vis #base_field: #base,
                #(#fields,)*
            }

            #accessors

            #scope
            const _: () = {
                use #runtime::{self as __rt, Unimplemented as _, Unsupplied as _};
                #class
                __rt::link!(LinkedClass(<#ident as __rt::ClassType>::descriptor));

                impl __rt::Receiver for #ident {
                    #[inline]
                    fn __destination(&self) -> __rt::Destination<'_> {
                        __rt::Destination::object(__rt::as_object(self))
                    }
                }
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

    fn accessors(&self, errors: &mut Errors) -> Option<Block> {
        let accessors = |field: &Field| {
            Some(field.property.as_ref()?.accessors(field, &self.vis, &self.runtime))
        };
        let methods: TokenStream = self.fields.iter().filter_map(accessors).collect();
        if methods.is_empty() {
            return None;
        }
        let (ident, runtime) = (&self.ident, self.runtime.clone());
        let scope = self.attrs.for_mentions();
        let header = parse_quote!(#scope impl #ident {});
        let mut block = Block { runtime, kind: Kind::Properties, ..Block::new(header) };
        block.read_items(methods.into_iter().collect(), errors);
        Some(block)
    }

    fn spec(&self, has_properties: bool) -> TokenStream {
        let Self { ident, name, .. } = self;
        let (class, doc) = (self.ty(), self.attrs.doc());
        let fields = self.fields.iter().map(|field| {
            let (scope, doc, member) =
                (field.attrs.for_mentions(), field.attrs.doc(), &field.ident);
            let (name, ty) = (member.unraw().to_string(), &field.ty);
            let ty = replace_self(quote!(#ty), &class);
            let offset = quote!(__rt::offset_of!(#ident, #member));
            quote!(#scope __rt::Field::new::<#ty>(#name, #offset, #doc))
        });
        let properties = self
            .fields
            .iter()
            .filter_map(|field| Some(field.property.as_ref()?.descriptor(field, &class)));
        let accessors = match has_properties {
            true => quote!(__rt::Option::Some(#ident::__PROPERTIES)),
            false => quote!(__rt::Option::None),
        };
        // The user's own span makes the recorded location the struct's.
        let location = quote_spanned!(ident.span()=> __rt::Location::caller());
        quote! {
            __rt::ClassSpec {
                name: #name,
                module: ::core::module_path!(),
                doc: #doc,
                location: #location,
                fields: &[#(#fields),*],
                properties: &[#(#properties),*],
                blocks: [#accessors, __rt::Supplied::<#ident>::BLOCK],
                dealloc: __rt::Supplied::<#ident>::DEALLOC,
                constructor: __rt::Supplied::<#ident>::CONSTRUCTOR,
                default: __rt::Probe::<#ident>::default_instance,
            }
        }
    }

    /// The call of the runtime's macro, which holds the `unsafe impl`s and all that they rest on.
    fn implement(&self, accessors: Option<&Block>) -> TokenStream {
        let Self { ident, is_unsendable, .. } = self;
        let root = match (self.is_root, self.fields.is_empty()) {
            (false, _) => quote!(No),
            (true, false) => quote!(WithFields),
            (true, true) => quote!(Fieldless),
        };
        let is_class =
            self.superclass.as_ref().map_or(quote!(0), |own| assert(own, "IsSuperclass"));
        let (base, spec) = (self.base(), self.spec(accessors.is_some()));
        let accessor_count = accessors.map(Block::method_count).into_iter();
        let is_thread_safe = self.thread_safety();
        quote! {
            __rt::class! {
                #ident, #base, root: #root, unsendable: #is_unsendable,
                methods: #(#accessor_count +)* __rt::Supplied::<#ident>::METHOD_COUNT,
                { #is_class }, { #is_thread_safe 0 }, #spec
            }
        }
    }

    /// Statements that report each part that is not `Send + Sync`, where it is written. The runtime
    /// leaves them out for an unsendable class.
    fn thread_safety(&self) -> TokenStream {
        let class = self.ty();
        let base = self.superclass.iter().map(|base| assert(base, "IsSendable"));
        let fields = self.fields.iter().map(|Field { attrs, ty, .. }| {
            let scope = attrs.scope();
            let is_thread_safe = assert(replace_self(quote!(#ty), &class), "IsThreadSafe");
            quote!(#scope let _ = #is_thread_safe;)
        });
        quote!(#(let _ = #base;)* #(#fields)*)
    }
}
