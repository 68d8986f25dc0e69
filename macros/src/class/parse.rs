//! Reading and checking a class's struct.

use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Attribute, Fields, ItemStruct, LitStr, Type};

use super::property::Property;
use super::{Class, Field};
use crate::block::items::{helper_name, spell_check};
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::options::{CRATE, Known, Options};
use crate::syntax::selector::is_identifier;
use crate::syntax::text;

const EXTENDS: Known = ("extends", "extends = Superclass");
const NAME: Known = ("name", "name = \"Name\"");
const ROOT: Known = ("root", "root");
const UNSENDABLE: Known = ("unsendable", "unsendable");

impl Class {
    pub fn parse(options: TokenStream, item: TokenStream, errors: &mut Errors) -> Option<Self> {
        let known = [EXTENDS, NAME, ROOT, UNSENDABLE, CRATE];
        let options = Options::parse(options, &known, "`#[objc_class]` on a struct", errors);
        let item: ItemStruct = errors.note(syn::parse2(item))?;
        errors.clean(|errors| check_form(&item, errors))?;

        let mut superclass: Option<Type> = options.value(EXTENDS, errors);
        if let Some(own) =
            superclass.take_if(|own| item.ident == text::of(&*own) || text::of(&*own) == "Self")
        {
            errors.add(own, "a class cannot extend itself");
        }
        let root = options.flag(ROOT);
        if let (Some(root), Some(_)) = (root, &superclass) {
            errors.add(root, "a root class has no superclass; remove `root` or `extends`");
        }
        let name = options.value::<LitStr>(NAME, errors).map(|literal| {
            if !is_identifier(&literal.value()) {
                errors.add(&literal, "a class's name is an identifier, such as \"Person\"");
            }
            literal.value()
        });
        let mut attrs = item.attrs;
        attrs.retain(|attr| check_repr(attr, errors));
        Some(Self {
            runtime: options.runtime(errors),
            attrs,
            vis: item.vis,
            name: name.unwrap_or_else(|| item.ident.unraw().to_string()),
            ident: item.ident,
            is_root: root.is_some() && superclass.is_none(),
            superclass,
            is_unsendable: options.flag(UNSENDABLE).is_some(),
            fields: item.fields.into_iter().flat_map(|field| Field::parse(field, errors)).collect(),
        })
    }
}

fn check_form(item: &ItemStruct, errors: &mut Errors) {
    if !item.generics.params.is_empty() {
        let message = "a class cannot be generic or borrow, because it is one type at run time; \
                       write concrete, owned types, or hold a `Box<dyn Trait>`";
        errors.add(&item.generics, message);
    }
    if let Fields::Unnamed(fields) = &item.fields {
        errors
            .add(fields, "a class's fields need names, because it gets a first one called `base`");
    }
}

/// Returns whether to keep the attribute.
fn check_repr(attr: &Attribute, errors: &mut Errors) -> bool {
    let Some(list) = attr.meta.require_list().ok().filter(|list| list.path.is_ident("repr")) else {
        return true;
    };
    let is_other = |token: &TokenTree| matches!(token, TokenTree::Ident(name) if name != "C" && name != "align");
    let other = list.tokens.clone().into_iter().find(is_other);
    if let Some(other) = &other {
        errors.add(
            other,
            format!("a class is laid out as `repr(C)`, and cannot be `{other}`; remove this"),
        );
    }
    other.is_none()
}

impl Field {
    /// Gives one field for each combination of conditional attributes.
    fn parse(field: syn::Field, errors: &mut Errors) -> Vec<Self> {
        let Some(ident) = field.ident else { return Vec::new() };
        if ident == "base" {
            let message = "the attribute adds the field `base` itself; remove this, and name the \
                           superclass with `extends = Superclass`";
            errors.add(ident, message);
            return Vec::new();
        }
        let is_helper = |attr: &Attribute| {
            helper_name(attr).is_some_and(|name| name == "property" || attr.path().is_ident(name))
        };
        let variant = |attrs: Attrs| {
            let mut property = None;
            for attr in &attrs.helpers {
                match spell_check(attr, errors) {
                    Some("property") if property.is_none() => {
                        property = Property::parse(attr, &field.ty, errors)
                    }
                    Some("property") => {
                        errors.add(attr, "`#[property]` is given twice; remove one")
                    }
                    _ => errors.add(
                        attr,
                        "this attribute goes in the class's `impl` block, not on a field",
                    ),
                }
            }
            Self {
                attrs,
                vis: field.vis.clone(),
                ident: ident.clone(),
                ty: field.ty.clone(),
                property,
            }
        };
        Attrs::variants(field.attrs.clone(), is_helper).into_iter().map(variant).collect()
    }
}
