//! Reading and setting an invocation's result.

use std::fmt;

use super::{DebugOr, Invocation};
use crate::raw::AnyRef;
use crate::{SendError, StandIn, Type};

impl Invocation {
    /// The type that the sender expects, or `None` if it takes any result.
    #[inline]
    pub fn result_type(&self) -> Option<Type> {
        self.reply().wanted_type()
    }

    /// Whether a method or [`set_result`](Self::set_result) has set the result.
    #[inline]
    pub fn has_result(&self) -> bool {
        self.reply().is_held()
    }

    /// Borrows the result. As in [`arg`](Self::arg), an object can be read as any class that it is
    /// of.
    ///
    /// # Errors
    ///
    /// If there is none yet, or it is of another type.
    pub fn result<T: ?Sized + 'static>(&self) -> Result<&T, SendError> {
        let result = self.held_result()?;
        result.downcast().ok_or_else(|| self.unreadable(Type::of::<T>(), result.ty()))
    }

    /// Moves the result out, leaving none.
    ///
    /// # Errors
    ///
    /// If there is none yet, or it is of another type.
    #[inline]
    pub fn take_result<T: 'static>(&mut self) -> Result<T, SendError> {
        let found = self.held_result()?.ty();
        self.reply_mut().take_as().ok_or_else(|| self.unreadable(Type::of::<T>(), found))
    }

    #[cold]
    fn unreadable(&self, wanted: Type, found: Type) -> SendError {
        self.unless_borrowed(Some(found), self.wrong_result(wanted, found))
    }

    /// Sets what the sender will get, dropping any earlier result.
    ///
    /// # Errors
    ///
    /// If the sender expects another type.
    #[inline]
    pub fn set_result<T: 'static>(&mut self, value: T) -> Result<(), SendError> {
        self.reply_mut()
            .set(value)
            .map_err(|found| self.unless_borrowed(self.result_type(), self.refused_result(found)))
    }

    #[inline]
    pub(crate) fn held_result(&self) -> Result<AnyRef<'_>, SendError> {
        self.reply().get().ok_or_else(|| self.no_result())
    }

    /// Sets the result to the `Default` of the type that the sender expects. For a future, that is
    /// one that is ready with the `Default` of its output.
    ///
    /// # Errors
    ///
    /// If that type is not known to have one.
    #[inline]
    pub fn set_default_result(&mut self) -> Result<(), SendError> {
        let outcome = self.reply_mut().set_default();
        outcome.map_err(|ty| self.missing_trait(ty, "Default", "a default result"))
    }

    /// Sets a result that stands in for one that no method computed, as crash guards and proxies
    /// with no target do. `allowed` says which results may, and an `Err` is made from `cause`.
    ///
    /// Returns whether the type that the sender expects has such a result. If not, the result is
    /// left unset.
    #[inline]
    #[must_use = "if there is no stand-in, the send should fail"]
    pub fn set_stand_in_result(
        &mut self,
        allowed: StandIn,
        cause: impl FnOnce() -> SendError,
    ) -> bool {
        self.reply_mut().set_stand_in(allowed, cause)
    }

    /// Sets the result to `Err(error.into())`, or to a future of that.
    ///
    /// # Errors
    ///
    /// Gives `error` back unless the sender expects a `Result` whose error type is known to be
    /// `From<SendError>`. For any other, use [`set_err`](Self::set_err).
    pub fn set_error_result(&mut self, error: SendError) -> Result<(), SendError> {
        self.reply_mut().set_error(error)
    }

    /// Sets the result to `Err(error)`, or to a future of that, whatever its `Ok` type is. One hook
    /// can so refuse many methods whose error type is not `From<SendError>`.
    ///
    /// # Errors
    ///
    /// Unless the sender expects a `Result` whose error type is `E`.
    pub fn set_err<E: Send + 'static>(&mut self, error: E) -> Result<(), SendError> {
        match self.reply_mut().set_err(error) {
            true => Ok(()),
            false => Err(self.refused_result(Type::of::<Result<(), E>>())),
        }
    }

    /// Shows the result, or only its type if that is not known to be `Debug`.
    pub fn debug_result(&self) -> impl fmt::Debug + '_ {
        DebugOr(self.reply().get(), "<unset>")
    }

    /// Fails if the sender requires a result, and there is none.
    #[inline]
    pub(crate) fn expect_result(&self) -> Result<(), SendError> {
        match self.reply().is_missing() {
            true => Err(self.no_result()),
            false => Ok(()),
        }
    }
}
