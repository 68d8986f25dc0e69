//! How clang abbreviates a type that is part of another.

use super::{Encoding, Qualifier, Record};

impl Encoding {
    /// Encodes a pointer to `pointee` as clang does; `constant` makes it a `*const`.
    ///
    /// - A pointer to either `char` is `*`.
    /// - `r` comes first, and is there only if the innermost pointee is constant.
    /// - Behind a second pointer, a struct or union keeps only its name.
    ///
    /// ```
    /// use objrt::encoding::Encoding;
    ///
    /// let once = Encoding::pointer_to("{CGPoint=dd}".parse()?, true);
    /// assert_eq!(once.to_string(), "r^{CGPoint=dd}");
    /// assert_eq!(Encoding::pointer_to(once, false).to_string(), "r^^{CGPoint}");
    /// # Ok::<(), objrt::encoding::ParseError>(())
    /// ```
    pub fn pointer_to(pointee: Self, constant: bool) -> Self {
        let constant = match pointee {
            Self::Qualified(Qualifier::Const, _) => true,
            // To clang a selector is a pointer too, while an object or class is not.
            Self::Pointer(_) | Self::CString | Self::Sel => false,
            _ => constant,
        };
        let pointer = match pointee.abbreviate(Detail::Fields) {
            Self::Char | Self::UChar => Self::CString,
            pointee => Self::Pointer(Box::new(pointee)),
        };
        pointer.const_if(constant)
    }

    pub(super) fn const_if(self, constant: bool) -> Self {
        if constant { Self::Qualified(Qualifier::Const, Box::new(self)) } else { self }
    }

    /// Drops what only an outermost type shows: `r`, and the fields of records behind a pointer.
    pub(super) fn abbreviate(self, detail: Detail) -> Self {
        let inner = |inner: Box<Self>, detail| Box::new(inner.abbreviate(detail));
        match self {
            Self::Qualified(Qualifier::Const, inner) => inner.abbreviate(detail),
            Self::Qualified(other, rest) => Self::Qualified(other, inner(rest, detail)),
            Self::Array(len, element) => Self::Array(len, inner(element, detail)),
            Self::Pointer(pointee) => Self::Pointer(inner(pointee, Detail::Name)),
            Self::Atomic(value) => Self::Atomic(inner(value, Detail::Name)),
            Self::Struct(record) if detail == Detail::Name => Self::Struct(record.name_only()),
            Self::Union(record) if detail == Detail::Name => Self::Union(record.name_only()),
            // A record's fields are never outermost, so they are abbreviated already.
            unchanged => unchanged,
        }
    }
}

impl Record {
    fn name_only(self) -> Self {
        Self { fields: None, ..self }
    }
}

/// How much of a struct or union is written out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Fields,
    Name,
}
