//! `#[property]` fields, and the accessors that they call for.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Meta, Type, Visibility, parse_quote};

use super::Field;
use crate::method::parse::check_name;
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::{Errors, placeholder_type};
use crate::syntax::options::{Known, Options};
use crate::syntax::text;
use crate::syntax::tokens::{generated_at, replace_self};
use crate::syntax::types::generic_argument;

const READONLY: Known = Known("readonly");
const WEAK: Known = Known("weak");

pub struct Property {
    /// The `T` of `Prop<T>`, or of `Prop<Weak<T>>` if the property is weak.
    inner: Type,
    is_readonly: bool,
    is_weak: bool,
    /// What the accessors do instead, if the field has the wrong type.
    unknown: Option<TokenStream>,
}

impl Property {
    pub fn parse(attr: &Attribute, name: &Ident, ty: &Type, errors: &mut Errors) -> Option<Self> {
        if !check_name(name, "property", "rename the field", errors) {
            return None;
        }
        let tokens = match &attr.meta {
            Meta::Path(_) => TokenStream::new(),
            Meta::List(list) => list.tokens.clone(),
            Meta::NameValue(_) => {
                errors.add(
                    attr,
                    "write `#[property]`, `#[property(readonly)]` or `#[property(weak)]`",
                );
                return None;
            }
        };
        let options = Options::parse(tokens, &[READONLY, WEAK], "`#[property]`", errors);
        let is_weak = options.flag(WEAK).is_some();
        let stored = generic_argument(ty, "Prop");
        let inner = match is_weak {
            true => stored.and_then(|stored| generic_argument(stored, "Weak")),
            false => stored,
        };
        let unknown = inner.is_none().then(|| {
            let message = match is_weak {
                true => "a weak property's field is a `Prop<Weak<T>>`, where `T` is a class or \
                         `dyn Protocol`"
                    .to_owned(),
                false => format!("a property's field is a `Prop`; write `Prop<{}>`", text::of(ty)),
            };
            errors.add(ty, message);
            errors.placeholder()
        });
        let inner = inner.cloned().unwrap_or_else(|| placeholder_type(&errors.placeholder()));
        Some(Self { inner, is_readonly: options.flag(READONLY).is_some(), is_weak, unknown })
    }

    /// The type that the accessors give and take.
    fn value_type(&self, runtime: impl ToTokens) -> Type {
        let inner = &self.inner;
        match self.is_weak {
            true => parse_quote!(::core::option::Option<#runtime::Id<#inner>>),
            false => inner.clone(),
        }
    }

    pub fn accessors(&self, field: &Field, vis: &Visibility, runtime: &TokenStream) -> TokenStream {
        let (name, scope, ty) =
            (&field.ident, field.attrs.for_mentions(), self.value_type(runtime));
        let span = generated_at(field.ty.span());
        let field_of_self = quote_spanned!(span=> &self.#name);
        let (get, set) = match (&self.unknown, self.is_weak) {
            (Some(unknown), _) => (unknown.clone(), unknown.clone()),
            (None, true) => (
                quote_spanned!(span=> __rt::Prop::upgrade(#field_of_self)),
                quote!(__rt::Prop::set(#field_of_self, __rt::downgrade(value));),
            ),
            (None, false) => (
                quote_spanned!(span=> __rt::Prop::get(#field_of_self)),
                quote!(__rt::Prop::set(#field_of_self, value);),
            ),
        };
        let Attrs { interface, status, .. } = &field.attrs;
        let default_doc = format!("The property `{}`.", name.unraw());
        let default_doc = (!field.attrs.has_doc()).then(|| quote!(#[doc = #default_doc]));
        let setter = (!self.is_readonly).then(|| {
            let setter = format_ident!("set_{}", name.unraw(), span = name.span());
            let doc = format!("Sets the property `{}`.", name.unraw());
            quote!(#scope #[doc = #doc] #status #vis fn #setter(&self, value: #ty) { #set })
        });
        quote!(#scope #default_doc #interface #vis fn #name(&self) -> #ty { #get } #setter)
    }

    pub fn descriptor(&self, field: &Field, class: &Type) -> TokenStream {
        let Self { inner, is_readonly, is_weak, .. } = self;
        let ty = replace_self(quote!(#inner), class);
        let make = if *is_weak { quote!(weak) } else { quote!(new) };
        let (name, scope, doc) =
            (field.ident.unraw().to_string(), field.attrs.scope(), field.attrs.doc());
        let setter = match is_readonly {
            true => quote!(None),
            false => {
                let selector = format!("set_{name}:");
                quote!(Some(#selector))
            }
        };
        quote!(#scope __rt::Property::#make::<#ty>(#name, __rt::Option::#setter, #doc))
    }
}
