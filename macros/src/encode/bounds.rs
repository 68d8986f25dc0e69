//! Finds the generic types that must be `Encode`.
//!
//! Bounding the fields' own types would be exact, but rustc cannot prove such a bound for a
//! recursive type: `Node<T>: Encode` would depend on `*mut Node<T>: Encode`.

use syn::visit::{self, Visit};
use syn::{DeriveInput, Type, TypeFnPtr, TypePath};

/// Returns each use of a type parameter, or of its associated types, that a field's encoding needs.
pub fn encoded_parameters(input: &DeriveInput) -> Vec<&TypePath> {
    let mut finder = Finder { input, found: Vec::new() };
    for field in super::fields(&input.data) {
        finder.visit_type(&field.ty);
    }
    finder.found
}

struct Finder<'a> {
    input: &'a DeriveInput,
    found: Vec<&'a TypePath>,
}

impl Finder<'_> {
    /// Whether this is `T`, `T::Item` or `<T as Trait>::Item`.
    fn starts_at_parameter(&self, ty: &TypePath) -> bool {
        match (&ty.qself, ty.path.segments.first()) {
            (Some(qself), _) => {
                matches!(&*qself.ty, Type::Path(ty) if self.starts_at_parameter(ty))
            }
            (None, Some(first)) if ty.path.leading_colon.is_none() => {
                self.input.generics.type_params().any(|p| p.ident == first.ident)
            }
            (None, _) => false,
        }
    }
}

impl<'a> Visit<'a> for Finder<'a> {
    fn visit_type_path(&mut self, ty: &'a TypePath) {
        let segments = &ty.path.segments;
        let is_marker = segments.last().is_some_and(|last| last.ident == "PhantomData");
        // The type itself needs of its arguments only what its other fields do.
        let is_recursive = segments.len() == 1 && segments[0].ident == self.input.ident;
        if self.starts_at_parameter(ty) {
            self.found.push(ty);
        } else if !is_marker && !is_recursive {
            visit::visit_type_path(self, ty);
        }
    }

    // A function pointer is `^?` whatever its signature.
    fn visit_type_fn_ptr(&mut self, _: &'a TypeFnPtr) {}
}
