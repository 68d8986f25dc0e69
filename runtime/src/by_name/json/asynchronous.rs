//! Calling an `#[export]` method that is an `async fn`.

#![allow(missing_docs, reason = "public only for the macros")]

use std::future::poll_fn;

use serde::Serialize;

use super::arguments::Untrusted;
use super::codec::{Call, Codec, JsonArgs, Outcome, encode, withhold};
use super::export::Export;
use crate::raw::{
    Args, Arguments, BoxedFuture, MethodDescriptor, MethodTypes, Output, poll_watching,
};
use crate::send::receiver::Destination;
use crate::send::site::learn_nothing;
use crate::{BoxFuture, ClassType, MethodFuture, Object, SendError, Type};

/// A method's future, which gives the error of any hook that fails in it.
type Watched<'a, T> = BoxFuture<'a, Result<T, SendError>>;

/// An `async fn` whose types are `Self` and `R`, and whose output is `T`. It takes the arguments of the
/// parameters `P`, if all of them live for `'a`.
pub trait Starts<'a, P: Args, R, T> {
    fn start(
        export: Export,
        to: &'a Object,
        args: P::Values<'a>,
    ) -> Result<Watched<'a, T>, SendError>;
}

impl<'a, P: Args, A: MethodTypes<R>, R: 'static, T> Starts<'a, P, R, T> for A
where
    P::Values<'a>: Into<Arguments<'a, 'a, 'a, 'a, 'a, 'a, A>>,
    Output<'a, 'a, 'a, 'a, 'a, A, R>: Watch<'a, T>,
{
    fn start(
        export: Export,
        to: &'a Object,
        args: P::Values<'a>,
    ) -> Result<Watched<'a, T>, SendError> {
        let (site, to) = (&export.0.site, Destination::object(to));
        Ok(site.try_msg_send::<A, R>(to, None, args.into(), learn_nothing)?.watch())
    }
}

/// A future that lives for `'a` at least. A local one stays on its thread.
pub trait Watch<'a, T> {
    fn watch(self) -> Watched<'a, T>;
}

impl<'a, 'b: 'a, T: 'static> Watch<'a, T> for BoxFuture<'b, T> {
    fn watch(mut self) -> Watched<'a, T> {
        Box::pin(poll_fn(move |context| poll_watching(self.as_mut(), context)))
    }
}

impl<'a, 'b: 'a, T: 'static> Watch<'a, T> for crate::LocalBoxFuture<'b, T> {
    fn watch(mut self) -> Watched<'a, T> {
        Watched::from_local(poll_fn(move |context| poll_watching(self.as_mut(), context)))
    }
}

#[doc(hidden)]
impl MethodDescriptor {
    pub const fn exported_async<P, T: Serialize + 'static, A, R>(mut self) -> Self
    where
        P: JsonArgs<Decoded: Send, Places: Send>,
        A: for<'a> Starts<'a, P, R, T>,
    {
        let codec =
            &const { Codec { call: Call::Async(start::<P, T, A, R>), result: Type::of::<T> } };
        self.attachments = self.attachments.with(codec);
        self
    }
}

/// The future owns the decoded arguments, so that the method's future can borrow them.
fn start<P, T: Serialize + 'static, A, R>(
    export: Export,
    to: &Object,
    args: Untrusted<'_>,
) -> Result<MethodFuture<Outcome>, SendError>
where
    P: JsonArgs<Decoded: Send, Places: Send>,
    A: for<'a> Starts<'a, P, R, T>,
{
    let (decoded, to) = (P::decode(export, args)?, to.retain());
    Ok(Box::pin(async move {
        let (mut places, withhold) = (P::Places::default(), |error| withhold(export, error));
        let work = A::start(export, &to, P::pass(decoded, &mut places)).map_err(withhold)?;
        encode(export, work.await.map_err(withhold)?)
    }))
}
