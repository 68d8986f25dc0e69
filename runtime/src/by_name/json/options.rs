//! What `#[export(..)]` says: the names by which a method is called, and its default arguments.

#![allow(missing_docs, reason = "public only for the macros")]

use std::any::Any;

use super::codec::JsonParam;
use crate::raw::{MethodDescriptor, Opt, Own, Ref};

#[derive(Debug)]
pub struct ExportOptions {
    pub name: &'static str,
    pub params: &'static [(&'static str, Option<DefaultArgument>)],
}

#[derive(Clone, Copy, Debug)]
pub struct DefaultArgument {
    pub source: &'static str,
    /// Makes what the parameter would have been decoded as.
    pub make: fn() -> Box<dyn Any>,
}

#[doc(hidden)]
impl MethodDescriptor {
    pub const fn with_export_options(mut self, options: &'static ExportOptions) -> Self {
        self.attachments = self.attachments.with(options);
        self
    }
}

#[diagnostic::on_unimplemented(
    message = "this parameter cannot have a default",
    label = "the default of a `&T` is copied, so `T` must be `Clone`"
)]
pub trait HasDefaultArgument: JsonParam {
    fn decoded(value: Self::Value<'_>) -> Box<dyn Any>;
}

#[diagnostic::do_not_recommend]
impl<T: serde::de::DeserializeOwned + 'static> HasDefaultArgument for Own<T> {
    fn decoded(value: T) -> Box<dyn Any> {
        Box::new(value)
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + ToOwned + 'static> HasDefaultArgument for Ref<T>
where
    Box<T>: serde::de::DeserializeOwned + From<T::Owned>,
{
    fn decoded(value: &T) -> Box<dyn Any> {
        Box::new(Box::<T>::from(value.to_owned()))
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + ToOwned + 'static> HasDefaultArgument for Opt<T>
where
    Box<T>: serde::de::DeserializeOwned + From<T::Owned>,
{
    fn decoded(value: Option<&T>) -> Box<dyn Any> {
        Box::new(value.map(|value| Box::<T>::from(value.to_owned())))
    }
}
