//! What `Class::instantiate` calls to make an object. Each fn here places a value and stops short
//! of `#[init]`, which has to see the class that was asked for.

#![allow(missing_docs, reason = "public only for the macros")]

use std::fmt::Display;

use crate::raw::Probe;
use crate::{ClassType, Id, Object};

/// A placed object, or the text of its constructor's error.
pub type Constructed = Result<Id<Object>, String>;

/// What a `#[constructor]` of the class `C` may return.
#[diagnostic::on_unimplemented(
    message = "a `#[constructor]` of `{C}` cannot return `{Self}`",
    label = "expected `Self`, or a `Result<Self, E>` whose `E` implements `Display`",
    note = "`Class::instantiate` reports the text of a constructor's error"
)]
pub trait ConstructorResult<C> {
    fn place(self) -> Constructed;
}

#[diagnostic::do_not_recommend]
impl<C: ClassType> ConstructorResult<C> for C {
    fn place(self) -> Constructed {
        Ok(Id::place(self).into_object())
    }
}

#[diagnostic::do_not_recommend]
impl<C: ClassType, E: Display> ConstructorResult<C> for Result<C, E> {
    fn place(self) -> Constructed {
        self.map_err(|error| error.to_string())?.place()
    }
}

impl<T: ClassType + Default> Probe<T> {
    pub fn default_instance() -> Option<Id<Object>> {
        Some(Id::place(T::default()).into_object())
    }
}
