//! Decides from a type's `repr` what it is in C, and refuses a type that C has no match for.

use proc_macro2::Ident;
use syn::{Data, DataEnum, DeriveInput, Error, Result};

use crate::syntax::errors::Errors;
use crate::syntax::repr;

const INTEGERS: &[&str] =
    &["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "i128", "u128", "isize", "usize"];

/// The kind of C type that a declaration stands for.
pub enum Form {
    Struct,
    Union,
    Transparent,
    /// With its integer type, or `None` for `repr(C)`.
    Enum(Option<Ident>),
}

impl Form {
    /// Classifies `input`. After a mistake, gives the form that was most likely meant.
    pub fn of(input: &DeriveInput, errors: &mut Errors) -> Self {
        let repr = Repr(input.attrs.iter().flat_map(repr::hints).collect());
        let (form, advice) = match &input.data {
            Data::Struct(_) if repr.find(&["transparent"]).is_some() => return Self::Transparent,
            Data::Struct(data) if data.fields.len() == 1 => {
                (Self::Struct, "`#[repr(C)]`, or `#[repr(transparent)]` to encode it as its field")
            }
            Data::Struct(_) => (Self::Struct, "`#[repr(C)]`"),
            Data::Union(_) => (Self::Union, "`#[repr(C)]`"),
            Data::Enum(data) => {
                if errors.note(check_enum(data, &repr)).is_none() {
                    return Self::Enum(None);
                }
                if let Some(integer) = repr.find(INTEGERS) {
                    return Self::Enum(Some(integer.clone()));
                }
                let advice = "`#[repr(C)]`, or an integer type such as `#[repr(u8)]`";
                (Self::Enum(None), advice)
            }
        };
        if repr.find(&["C"]).is_none() {
            let name = &input.ident;
            let message = format!("`{name}` needs a C layout to be encoded; add {advice}");
            errors.add(name, message);
        }
        form
    }
}

/// Refuses an enum that is more than an integer. Both remedies replace the `repr`, so there is
/// no more to say about it.
fn check_enum(data: &DataEnum, repr: &Repr) -> Result<()> {
    if let Some(variant) = data.variants.iter().find(|v| !v.fields.is_empty()) {
        return Err(Error::new_spanned(
            &variant.fields,
            "an enum with fields has no encoding; \
             use a `#[repr(C)]` struct that holds a fieldless enum and a union",
        ));
    }
    if let Some(align) = repr.find(&["align"]) {
        return Err(Error::new(
            align.span(),
            "an enum is encoded as its integer, so it cannot have another alignment; \
             move `align` to a `#[repr(C)]` struct that holds the enum",
        ));
    }
    Ok(())
}

/// The names in all of a type's `repr` attributes.
struct Repr(Vec<Ident>);

impl Repr {
    fn find(&self, names: &[&str]) -> Option<&Ident> {
        self.0.iter().find(|&hint| names.iter().any(|name| hint == name))
    }
}
