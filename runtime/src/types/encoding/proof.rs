//! What the runtime has itself established about a type's encoding.
//!
//! [`Encode`] is a safe trait, so an impl may say anything. Bits cross to and from C only for a type
//! whose [`Proof`] says that they can, and then it is the proof that gives the encoding.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::{Encode, Member, Shape};

#[derive(Debug)]
pub struct Proof<T> {
    /// Whether every value of the C type is a valid `T`, laid out as the encoding implies.
    pub(crate) is_plain: bool,
    /// The name of a struct, unless it is transparent, and all its fields.
    parts: Option<(Option<&'static str>, &'static [Member])>,
    of: PhantomData<fn(T) -> T>,
}

impl<T> Proof<T> {
    pub(super) const NONE: Self = Self::built_in(false);

    /// For this crate's own impls, whose shapes can be believed.
    pub(super) const fn built_in(is_plain: bool) -> Self {
        Self { is_plain, parts: None, of: PhantomData }
    }

    /// # Safety
    ///
    /// `T` is a struct, and `fields` are all of its fields, each at its offset.
    pub const unsafe fn of_struct(name: Option<&'static str>, fields: &'static [Member]) -> Self {
        let (mut end, mut align, mut is_plain) = (0_usize, 1, true);
        let mut is_one_field = size_of::<T>() == 0 && align_of::<T>() == 1;
        let mut rest = fields;
        while let [field, after @ ..] = rest {
            let offset = end.next_multiple_of(field.layout.align());
            // The compiler may put a field of no size anywhere.
            is_plain &= field.is_plain && (field.offset == offset || field.layout.size() == 0);
            end = offset + field.layout.size();
            is_one_field |= field.layout.size() == size_of::<T>() && size_of::<T>() > 0;
            if field.layout.align() > align {
                align = field.layout.align();
            }
            rest = after;
        }
        is_plain &= align_of::<T>() == align && size_of::<T>() == end.next_multiple_of(align);
        is_plain &= name.is_some() || is_one_field;
        Self { is_plain, parts: Some((name, fields)), of: PhantomData }
    }
}

impl Shape {
    /// The shape of `T`, by its proof where that has one.
    pub fn of<T: Encode>() -> Self {
        match T::__PROOF.parts {
            Some((Some(name), fields)) => Self::structure(name, fields),
            Some((None, fields)) => Self::transparent(fields),
            None => T::__shape(),
        }
    }
}

/// The [`Proof`] for the struct `Self`, if these are its fields. Like the macros behind a class, it
/// is sound for any input.
#[doc(hidden)]
#[macro_export]
macro_rules! __prove_struct {
    ($name:expr, $($field:tt: $ty:ty),*) => {{
        let _: fn(&Self) = |__this| {
            // Only a struct matches both.
            let (Self { .. }, Self { $($field: _),* }) = (__this, __this);
        };
        let (__name, __fields) = ($name, const {
            &[$($crate::encoding::Member::field::<Self, $ty>(
                |__this| &raw const __this.$field,
                $crate::__private::offset_of!(Self, $field),
            )),*]
        });
        // SAFETY: by the pattern, and by how each field was made.
        unsafe { $crate::encoding::Proof::<Self>::of_struct(__name, __fields) }
    }};
}
