//! What `#[export]` finds without the `serde` feature: a compile error that says so.

#![allow(missing_docs, reason = "public only for the macros")]

use crate::raw::MethodDescriptor;

#[diagnostic::on_unimplemented(
    message = "`#[export]` needs objrt's `serde` feature",
    label = "add `features = [\"serde\"]` to the dependency on objrt"
)]
pub trait SerdeFeature {}

// Every type passes these, so that the one error is that the feature is off.
pub trait IsJsonParam {
    const OK: usize = 0;
}

pub trait IsJsonResult {
    const OK: usize = 0;
}

impl<T: ?Sized> IsJsonParam for T {}
impl<T> IsJsonResult for T {}

#[doc(hidden)]
impl MethodDescriptor {
    pub const fn exported<A: SerdeFeature, R>(self) -> Self {
        self
    }

    pub const fn exported_async<P: SerdeFeature, T, A, R>(self) -> Self {
        self
    }
}
