//! What `#[export]` finds without the `serde` feature: a compile error that says so.

#![allow(missing_docs, reason = "public only for the macros")]

use crate::raw::{MethodDescriptor, Mode};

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

#[derive(Debug)]
pub struct ExportOptions {
    pub name: &'static str,
    pub params: &'static [(&'static str, Option<DefaultArgument>)],
}

#[derive(Debug)]
pub struct DefaultArgument {
    pub source: &'static str,
    pub make: fn(),
}

pub trait HasDefaultArgument: Mode {
    fn decoded(_: Self::Value<'_>) {}
}

impl<M: Mode> HasDefaultArgument for M {}

#[doc(hidden)]
impl MethodDescriptor {
    pub const fn with_export_options(self, _: &'static ExportOptions) -> Self {
        self
    }

    pub const fn exported<A: SerdeFeature, R>(self) -> Self {
        self
    }

    pub const fn exported_async<P: SerdeFeature, T, A, R>(self) -> Self {
        self
    }
}
