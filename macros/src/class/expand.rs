//! What a class's struct expands to: itself with a `base`, a descriptor, and the traits.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Type, parse_quote};

use super::{Class, Field};
use crate::block::{Block, Kind, listing};
use crate::outline::{self, if_plugins};
use crate::syntax::errors::Errors;
use crate::syntax::tokens::{generated_at, replace_self};

impl Class {
    pub fn expand(&self, errors: &mut Errors) -> TokenStream {
        let Self { runtime, attrs, base_attrs, vis, ident, generics, .. } = self;
        let (base, ty, bounds) = (self.base(), self.ty(), generics.bounds());
        let params = generics.with_defaults();
        let fields = self.fields.iter().map(|Field { attrs, vis, ident, ty, .. }| {
            let attrs = attrs.plain();
            quote!(#attrs #vis #ident: #ty)
        });
        let accessors = self.accessors(errors);
        let class = self.implement(accessors.as_ref());
        let outline = if_plugins(|| self.outline(accessors.is_some()));
        let accessors = accessors.as_ref().map(Block::expand);
        // An error about this field points at the struct's name.
        let base_field = format_ident!("base", span = generated_at(ident.span()));
        let (scope, attrs) = (attrs.for_mentions(), attrs.plain());
        quote! {
            #attrs
            #[repr(C)]
            #vis struct #ident #params #bounds {
                /// The superclass's part of the object.
                #base_attrs
                #vis #base_field: #base,
                #(#fields,)*
            }

            #accessors

            #scope
            const _: () = {
                use #runtime::{self as __rt, Unimplemented as _, Unsupplied as _};
                #class
                #outline

                impl #generics __rt::Receiver for #ty #bounds {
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
        let (ident, arguments) = (&self.ident, self.generics.arguments());
        parse_quote!(#ident #arguments)
    }

    fn accessors(&self, errors: &mut Errors) -> Option<Block> {
        let accessors = |field: &Field| {
            Some(field.property.as_ref()?.accessors(field, &self.vis, &self.runtime))
        };
        let methods: TokenStream = self.fields.iter().filter_map(accessors).collect();
        if methods.is_empty() {
            return None;
        }
        let (ty, generics, runtime) = (self.ty(), &self.generics, self.runtime.clone());
        let bounds = generics.bounds();
        let scope = self.attrs.for_mentions();
        let header = parse_quote!(#scope impl #generics #ty #bounds {});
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
            let offset = quote!(__rt::offset_of!(#class, #member));
            quote!(#scope __rt::Field::new::<#ty>(#name, #offset, #doc))
        });
        let properties = self
            .fields
            .iter()
            .filter_map(|field| Some(field.property.as_ref()?.descriptor(field, &class)));
        let accessors = match has_properties {
            true => quote!(__rt::Option::Some(<#class>::__PROPERTIES)),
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
                blocks: [#accessors, __rt::Supplied::<#class>::BLOCK],
                dealloc: __rt::Supplied::<#class>::DEALLOC,
                constructor: __rt::Supplied::<#class>::CONSTRUCTOR,
                default: __rt::Probe::<#class>::default_instance,
                saving: __rt::saving!(#class),
            }
        }
    }

    fn outline(&self, has_properties: bool) -> TokenStream {
        let Self { generics, name, is_root, is_unsendable, .. } = self;
        let base = outline::member("base", self.base().to_token_stream(), generics);
        let fields = self.fields.iter().map(|Field { attrs, ident, ty, .. }| {
            let (scope, name) = (attrs.for_mentions(), ident.unraw().to_string());
            let member = outline::member(&name, ty.to_token_stream(), generics);
            quote!(#scope #member)
        });
        let root = if *is_root { ", root" } else { "" };
        let unsendable = if *is_unsendable { ", unsendable" } else { "" };
        let header = format!("name = {}{root}{unsendable}", name.to_token_stream());
        let descriptor = quote!(<Self as __rt::ClassType>::descriptor);
        let declared = match generics.is_empty() {
            true => quote!(Class(#descriptor)),
            false => quote!(Instantiation(#descriptor, __rt::ClassDescriptor::describe::<Self>)),
        };
        let accessors = match has_properties {
            true => quote!(Self::__PROPERTIES.outline.methods),
            false => quote!(&[]),
        };
        let members = quote! {
            __rt::Members {
                declared: __rt::Declared::#declared,
                header: #header,
                fields: &[#base, #(#fields),*],
                methods: [#accessors, __rt::BlockOutline::methods_of(__rt::Supplied::<Self>::BLOCK)],
            }
        };
        outline::declaration(self.ty(), generics, members)
    }

    /// The call of the runtime's macro, which holds the `unsafe impl`s and all that they rest on.
    fn implement(&self, accessors: Option<&Block>) -> TokenStream {
        let Self { ident, generics, is_unsendable, .. } = self;
        let root = match (self.is_root, self.fields.is_empty()) {
            (false, _) => quote!(No),
            (true, false) => quote!(WithFields),
            (true, true) => quote!(Fieldless),
        };
        let is_class =
            self.superclass.as_ref().map_or(quote!(0), |own| generics.assert(own, "IsSuperclass"));
        let (base, spec) = (self.base(), self.spec(accessors.is_some()));
        let accessor_count = accessors.map(Block::method_count).into_iter();
        let is_thread_safe = self.thread_safety();
        let pieces = generics.pieces();
        let (spec, listing) = match generics.is_empty() {
            true => {
                let descriptor = quote!(<#ident as __rt::ClassType>::descriptor);
                (Some(quote!(, #spec)), quote!(__rt::link!(LinkedClass(#descriptor));))
            }
            false => (None, self.instantiations(&spec)),
        };
        quote! {
            __rt::class! {
                #ident #pieces, #base, root: #root, unsendable: #is_unsendable,
                methods: #(#accessor_count +)* __rt::Supplied::<Self>::METHOD_COUNT,
                { #is_class }, { #is_thread_safe 0 } #spec
            }
            #listing
        }
    }

    /// What a generic class has in place of a static descriptor and the linker's lists.
    fn instantiations(&self, spec: &TokenStream) -> TokenStream {
        let (ty, generics, bounds) = (self.ty(), &self.generics, self.generics.bounds());
        let blocks = listing::walk(&self.ident, generics);
        quote! {
            impl #generics __rt::GenericClass for #ty #bounds {
                const SPEC: __rt::ClassSpec<Self> = #spec;

                fn extensions() -> __rt::Vec<&'static __rt::Block> {
                    #blocks
                }
            }

            impl #generics #ty #bounds {
                #[doc(hidden)]
                pub(crate) const __CRATE: __rt::ThisCrate = __rt::ThisCrate;
            }
        }
    }

    /// Statements that report each part that is not `Send + Sync`, where it is written. The runtime
    /// leaves them out for an unsendable class.
    fn thread_safety(&self) -> TokenStream {
        let class = self.ty();
        let base = self.superclass.iter().map(|base| self.generics.assert(base, "IsSendable"));
        let fields = self.fields.iter().map(|Field { attrs, ty, .. }| {
            let scope = attrs.scope();
            let is_thread_safe =
                self.generics.assert(replace_self(quote!(#ty), &class), "IsThreadSafe");
            quote!(#scope let _ = #is_thread_safe;)
        });
        quote!(#(let _ = #base;)* #(#fields)*)
    }
}
