//! Calls whose name and arguments arrive as JSON, and which reach only `#[export]` methods.

mod arguments;
mod asynchronous;
pub(crate) mod codec;
pub(crate) mod export;
pub(crate) mod options;
mod shortest;
mod value;

use serde_json::Value as Json;

use self::arguments::Untrusted;
use self::codec::Call;
use self::export::Export;
use crate::{CallError, MethodFuture, Object, SendError};

impl Object {
    /// Calls the `#[export]` method with this `name`, and gives its result as JSON.
    /// Needs the feature `serde`.
    ///
    /// `args` is an object, by parameter name; an array, by position; or `null`, for none. An
    /// `Option` may be left out, and so may a parameter with a default. The call is a message, so overrides, hooks and forwarding apply.
    ///
    /// ```
    /// use objrt::prelude::*;
    /// use serde_json::json;
    ///
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Person;
    ///
    /// #[objc_class]
    /// impl Person {
    ///     #[export]
    ///     fn greet(&self, other: &str) -> String {
    ///         format!("hello {other}")
    ///     }
    /// }
    ///
    /// let person = Id::new(Person::default());
    /// assert_eq!(person.perform_json("greet", json!({"other": "Ann"}))?, "hello Ann");
    /// assert!(person.perform_json("description", json!(null)).is_err());
    /// # Ok::<(), SendError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`CallError`], which names no method that is not exported, or whatever a hook or
    /// forwarder made with [`SendError::other`]. If the name or an argument is at fault, nothing
    /// has run.
    pub fn perform_json(&self, name: &str, mut args: Json) -> Result<Json, SendError> {
        let args = Untrusted(&mut args);
        let export = Export::find(self, name)?;
        match export.0.codec.call {
            Call::Sync(call) => call(export, self, args),
            Call::Async(_) => Err(export.error(|class, method| CallError::Async { class, method })),
        }
    }

    /// Like [`perform_json`](Self::perform_json), for any export, `async` or not.
    ///
    /// A method that is not `async` has run when this returns; an `async fn` waits for the first poll.
    /// The future borrows nothing, and can be spawned.
    pub fn perform_json_async(
        &self,
        name: &str,
        mut args: Json,
    ) -> MethodFuture<Result<Json, SendError>> {
        let args = Untrusted(&mut args);
        let ready = |outcome| -> MethodFuture<_> { Box::pin(std::future::ready(outcome)) };
        let start = Export::find(self, name).and_then(|export| match export.0.codec.call {
            Call::Sync(call) => Ok(ready(call(export, self, args))),
            Call::Async(start) => start(export, self, args),
        });
        start.unwrap_or_else(|error| ready(Err(error)))
    }
}
