//! A Rust type's name and encoding.

use std::fmt;

use super::encoding::Encoding;
use super::name::without_paths;
use crate::Type;

impl Type {
    /// The type's Objective-C encoding: `@` for objects, and `?` if C has no such type.
    pub fn encoding(self) -> Encoding {
        match self.encoding_shape() {
            Some(shape) => shape().into_encoding(),
            None => Encoding::Unknown,
        }
    }

    /// The encoding of a pointer to the type, which is `void *` if C has no such type.
    pub(crate) fn pointer_encoding(self, constant: bool) -> Encoding {
        match self.encoding_shape() {
            Some(shape) => shape().behind_pointer(constant, |pointee| pointee.into_encoding()),
            None => Encoding::pointer_to(Encoding::Void, constant),
        }
    }

    /// This type, less any `Option` around it.
    pub(crate) fn payload(self) -> Self {
        self.as_option().map_or(self, |option| option.payload)
    }
}

/// The alternate form, `{:#}`, keeps the module paths.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An owned reference is a `'static` one, which the compiler's name leaves out.
        let name = match self.full_name().strip_prefix('&').filter(|_| !self.is_borrowing()) {
            Some(pointee) => &format!("&'static {pointee}"),
            None => self.full_name(),
        };
        match f.alternate() {
            true => f.write_str(name),
            false => f.write_str(&without_paths(name)),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
