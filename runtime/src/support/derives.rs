//! What a class's derived `PartialEq`, `Eq` and `Hash` do with its field `base`.
//!
//! `Object` has none of those traits. Having no fields, it would equal every other object.

#![allow(missing_docs, reason = "public only for the macros")]

use std::hash::{Hash, Hasher};

use crate::Object;

#[diagnostic::on_unimplemented(
    message = "the superclass `{Self}` does not implement `PartialEq`",
    label = "this compares the inherited fields too"
)]
pub trait BasePartialEq {
    fn base_eq(&self, _other: &Self) -> bool {
        true
    }
}

#[diagnostic::on_unimplemented(
    message = "the superclass `{Self}` does not implement `Eq`",
    label = "this compares the inherited fields too"
)]
pub trait BaseEq {}

#[diagnostic::on_unimplemented(
    message = "the superclass `{Self}` does not implement `Hash`",
    label = "this hashes the inherited fields too"
)]
pub trait BaseHash {
    fn base_hash<H: Hasher>(&self, _state: &mut H) {}
}

impl BasePartialEq for Object {}
impl BaseEq for Object {}
impl BaseHash for Object {}

#[diagnostic::do_not_recommend]
impl<T: PartialEq> BasePartialEq for T {
    fn base_eq(&self, other: &Self) -> bool {
        self == other
    }
}

#[diagnostic::do_not_recommend]
impl<T: Eq> BaseEq for T {}

#[diagnostic::do_not_recommend]
impl<T: Hash> BaseHash for T {
    fn base_hash<H: Hasher>(&self, state: &mut H) {
        self.hash(state);
    }
}

/// Holds the checks of a derived `Eq`.
pub trait FieldsAreEq {
    fn check(&self);
}

pub fn assert_base_eq<T: BaseEq>(_: &T) {}

pub fn assert_eq<T: Eq>(_: &T) {}

/// What a derive of `Serialize` or `Deserialize` on a subclass expands to.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($error:item $($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($error:item $($items:tt)*) => {
        $error
    };
}
