//! What `#[export]` instantiates: typed code from JSON arguments to a message, and back.

#![allow(missing_docs, reason = "public only for the macros")]

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::arguments::{Untrusted, bind, decode};
use super::export::Export;
use super::shortest::Shortest;
use crate::raw::{Args, MethodDescriptor, Mode, Opt, Own, Ref, for_each_arity};
use crate::send::call_error::Withheld;
use crate::send::error::Panicked;
use crate::send::failure::Return;
use crate::send::receiver::Destination;
use crate::send::site::learn_nothing;
use crate::{CallError, MethodFuture, Object, SendError, Type};

pub(super) type Outcome = Result<Json, SendError>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Codec {
    pub(super) call: Call,
    pub(super) result: fn() -> Type,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Call {
    Sync(fn(Export, &Object, Untrusted<'_>) -> Outcome),
    Async(fn(Export, &Object, Untrusted<'_>) -> Result<MethodFuture<Outcome>, SendError>),
}

#[diagnostic::on_unimplemented(
    message = "an `#[export]` method cannot take `{Self}`",
    label = "a parameter must be `T`, `&T` or `Option<&T>`, where `T` is `serde::Deserialize`"
)]
pub trait IsJsonParam {
    const OK: usize = 0;
}

#[diagnostic::on_unimplemented(
    message = "an `#[export]` method cannot return `{Self}`",
    label = "the result must be `serde::Serialize`"
)]
pub trait IsJsonResult {
    const OK: usize = 0;
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> IsJsonParam for T where Box<T>: DeserializeOwned {}

#[diagnostic::do_not_recommend]
impl<T: Serialize> IsJsonResult for T {}

#[doc(hidden)]
impl MethodDescriptor {
    pub const fn exported<A: JsonArgs, R: Serialize + 'static>(mut self) -> Self {
        let codec = &const { Codec { call: Call::Sync(call::<A, R>), result: Type::of::<R> } };
        self.attachments = self.attachments.with(codec);
        self
    }
}

fn call<A: JsonArgs, R: Serialize + 'static>(
    export: Export,
    to: &Object,
    args: Untrusted<'_>,
) -> Outcome {
    let (mut places, to) = (A::Places::default(), Destination::object(to));
    let values = A::pass(A::decode(export, args)?, &mut places);
    let result = export.0.site.send::<A, R, Return>(to, values, learn_nothing);
    encode(export, result.map_err(|error| withhold(export, error))?)
}

#[inline]
pub(super) fn encode(export: Export, result: impl Serialize) -> Outcome {
    serde_json::to_value(Shortest(&result)).map_err(|error| {
        let reason = error.to_string();
        export.error(|class, method| CallError::BadResult { class, method, reason })
    })
}

/// Hides the runtime's errors from the caller, because they can name methods that are not exported,
/// and a panic's text, which can quote anything. An error that a hook or forwarder wrote passes
/// through.
#[cold]
pub(super) fn withhold(export: Export, error: SendError) -> SendError {
    match &error {
        SendError::Other(cause) if !cause.is::<Panicked>() => error,
        _ => export.error(|class, method| CallError::Undelivered {
            class,
            method,
            cause: Withheld(error),
        }),
    }
}

pub trait JsonParam: Mode {
    type Decoded: DeserializeOwned + 'static;

    /// `place` keeps what a borrowed argument borrows from.
    fn pass(decoded: Self::Decoded, place: &mut Option<Self::Decoded>) -> Self::Value<'_>;
}

impl<T: DeserializeOwned + 'static> JsonParam for Own<T> {
    type Decoded = T;

    fn pass(decoded: T, _: &mut Option<T>) -> T {
        decoded
    }
}

// `Box` owns `str` and slices as well as sized types, and unlike `ToOwned` needs no `Clone`.
impl<T: ?Sized + 'static> JsonParam for Ref<T>
where
    Box<T>: DeserializeOwned,
{
    type Decoded = Box<T>;

    fn pass(decoded: Box<T>, place: &mut Option<Box<T>>) -> &T {
        place.insert(decoded)
    }
}

impl<T: ?Sized + 'static> JsonParam for Opt<T>
where
    Box<T>: DeserializeOwned,
{
    type Decoded = Option<Box<T>>;

    fn pass(decoded: Self::Decoded, place: &mut Option<Self::Decoded>) -> Option<&T> {
        place.insert(decoded).as_deref()
    }
}

pub trait JsonArgs: Args {
    type Decoded: 'static;
    type Places: Default + 'static;

    fn decode(export: Export, args: Untrusted<'_>) -> Result<Self::Decoded, SendError>;

    fn pass(decoded: Self::Decoded, places: &mut Self::Places) -> Self::Values<'_>;
}

macro_rules! json_args {
    ($($mode:ident $value:ident $index:tt)*) => {
        #[allow(unused_mut, unused_variables, clippy::unused_unit)]
        impl<$($mode: JsonParam),*> JsonArgs for ($($mode,)*) {
            type Decoded = ($($mode::Decoded,)*);
            type Places = ($(Option<$mode::Decoded>,)*);

            #[inline(always)]
            fn decode(export: Export, mut args: Untrusted<'_>) -> Result<Self::Decoded, SendError> {
                let [$($value),*] = bind(export, &mut args)?;
                let decoded = ($(decode(export, $index, $value)?,)*);
                args.emptied();
                Ok(decoded)
            }

            #[inline(always)]
            fn pass(decoded: Self::Decoded, places: &mut Self::Places) -> Self::Values<'_> {
                ($($mode::pass(decoded.$index, &mut places.$index),)*)
            }
        }
    };
}

for_each_arity!(json_args);
