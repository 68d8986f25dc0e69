//! Reading and checking a class's struct.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Fields, LitStr, Type};

use super::property::Property;
use super::{Class, Field, derives};
use crate::method::helpers::{helper_name, spell_check};
use crate::syntax::attrs::Attrs;
use crate::syntax::errors::Errors;
use crate::syntax::generics::{Generics, refuse_lifetimes};
use crate::syntax::options::{CRATE, Known, Options};
use crate::syntax::selector::is_identifier;
use crate::syntax::{repr, text};

const EXTENDS: Known = Known("extends = Superclass");
const NAME: Known = Known("name = \"Name\"");
const ROOT: Known = Known("root");
const UNSENDABLE: Known = Known("unsendable");

impl Class {
    pub fn parse(options: TokenStream, item: &DeriveInput, errors: &mut Errors) -> Self {
        let known = [EXTENDS, NAME, ROOT, UNSENDABLE, CRATE];
        let options = Options::parse(options, &known, "`#[objc_class]` on a struct", errors);
        let mut superclass: Option<Type> = options.value(EXTENDS, errors);
        let generics = Generics::new(&item.generics);
        let head = |ty: &Type| text::of(ty).split('<').next().unwrap_or_default().to_owned();
        if let Some(own) =
            superclass.take_if(|own| generics.names().iter().any(|name| **name == head(own)))
        {
            let message = "a class cannot extend a type parameter, because its overrides are checked \
                           against one superclass; name a class, or keep the value in a field";
            errors.add(own, message);
        }
        if let Some(own) = superclass.take_if(|own| item.ident == head(own) || head(own) == "Self")
        {
            errors
                .add(own, "a class cannot extend itself; name another class, or remove `extends`");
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
        let fields = match &item.data {
            Data::Struct(data) => {
                data.fields.iter().flat_map(|own| Field::parse(own, errors)).collect()
            }
            Data::Enum(_) | Data::Union(_) => Vec::new(),
        };
        let runtime = options.runtime(errors);
        let (attrs, base_attrs) = derives::replace(item, &runtime, superclass.is_some());
        Self {
            runtime,
            attrs: Attrs::of(attrs.iter().filter(|attr| check_repr(attr, errors))),
            base_attrs,
            vis: item.vis.clone(),
            name: name.unwrap_or_else(|| item.ident.unraw().to_string()),
            ident: item.ident.clone(),
            generics,
            is_root: root.is_some() && superclass.is_none(),
            superclass,
            is_unsendable: options.flag(UNSENDABLE).is_some(),
            fields,
        }
    }
}

pub fn check_form(item: &DeriveInput, errors: &mut Errors) {
    const NOT_A_STRUCT: &str = "a class is a struct; make this type a field of one";
    refuse_lifetimes(&item.generics, "class", errors);
    match &item.data {
        Data::Struct(data) if matches!(data.fields, Fields::Unnamed(_)) => {
            let message = "a class's fields need names, because it gets a first one called `base`; \
                           write `{ name: Type }`";
            errors.add(&data.fields, message);
        }
        Data::Struct(_) => {}
        Data::Enum(data) => errors.add(data.enum_token, NOT_A_STRUCT),
        Data::Union(data) => errors.add(data.union_token, NOT_A_STRUCT),
    }
}

/// Returns whether to keep the attribute.
fn check_repr(attr: &Attribute, errors: &mut Errors) -> bool {
    let other = repr::hints(attr).into_iter().find(|hint| hint != "C" && hint != "align");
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
    fn parse(field: &syn::Field, errors: &mut Errors) -> Vec<Self> {
        let Some(ident) = &field.ident else { return Vec::new() };
        if ident == "base" {
            let message = "the attribute adds the field `base` itself; remove this, and name the \
                           superclass with `extends = Superclass`";
            errors.add(ident, message);
            return Vec::new();
        }
        // Any other attribute may be a derive's, whatever its name.
        let is_helper = |attr: &Attribute| helper_name(attr) == Some("property");
        let variant = |attrs: Attrs| {
            for repeated in attrs.helpers.iter().skip(1) {
                errors.repeated(repeated, "#[property]");
            }
            let property = attrs.helpers.first().and_then(|attr| {
                spell_check(attr, errors);
                Property::parse(attr, ident, &field.ty, errors)
            });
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
