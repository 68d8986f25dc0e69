//! Reading and setting an invocation's result.

use std::fmt;

use super::{DebugOr, Invocation};
use crate::raw::{AnyRef, AnyValue};
use crate::{SendError, StandIn, Type};

impl Invocation {
    /// The type that the sender expects, or `None` if it takes any result.
    #[inline]
    pub fn result_type(&self) -> Option<Type> {
        self.0.reply.wanted()
    }

    /// Whether a method or [`set_result`](Self::set_result) has set the result.
    #[inline]
    pub fn has_result(&self) -> bool {
        self.0.reply.is_held()
    }

    /// Borrows the result. As in [`arg`](Self::arg), an object can be read as any class that it is
    /// of.
    ///
    /// # Errors
    ///
    /// If there is none yet, or it is of another type.
    pub fn result<T: ?Sized + 'static>(&self) -> Result<&T, SendError> {
        let result = self.held_result()?;
        result.downcast().ok_or_else(|| self.wrong_result(Type::of::<T>(), result.ty()))
    }

    /// Moves the result out, leaving none.
    ///
    /// # Errors
    ///
    /// If there is none yet, or it is of another type.
    #[inline]
    pub fn take_result<T: 'static>(&mut self) -> Result<T, SendError> {
        let found = self.held_result()?.ty();
        self.0.reply.take_as().ok_or_else(|| self.wrong_result(Type::of::<T>(), found))
    }

    /// Sets what the sender will get, dropping any earlier result.
    ///
    /// # Errors
    ///
    /// If the sender expects another type.
    #[inline]
    pub fn set_result<T: 'static>(&mut self, value: T) -> Result<(), SendError> {
        self.0.reply.set(value).map_err(|found| self.refused_result(found))
    }

    pub(crate) fn set_erased_result(&mut self, value: AnyValue) -> Result<(), SendError> {
        self.0.reply.set_erased(value).map_err(|found| self.refused_result(found))
    }

    #[inline]
    pub(crate) fn held_result(&self) -> Result<AnyRef<'_>, SendError> {
        self.0.reply.get().ok_or_else(|| self.no_result())
    }

    pub(crate) fn clone_result(&self) -> Result<AnyValue, SendError> {
        let result = self.held_result()?;
        let missing = || self.missing_trait(result.ty(), "Clone", "copying a result");
        result.try_clone().ok_or_else(missing)
    }

    /// Ends a send that succeeded. The arguments go first, while the result still has an owner, in
    /// case dropping one panics.
    #[inline]
    pub(crate) fn finish(&mut self) -> Option<AnyValue> {
        self.slots_mut().truncate(0);
        self.0.reply.take()
    }

    /// Sets the result to the `Default` of the type that the sender expects. For a future, that is
    /// one that is ready with the `Default` of its output.
    ///
    /// # Errors
    ///
    /// If that type is not known to have one.
    #[inline]
    pub fn set_default_result(&mut self) -> Result<(), SendError> {
        let outcome = self.0.reply.set_default();
        outcome.map_err(|ty| self.missing_trait(ty, "Default", "a default result"))
    }

    /// Answers a message that no code will, with a result that `allowed` permits, as crash guards
    /// and proxies with no target do. An `Err` is made from `cause`. Returns whether the sender's
    /// type has such a result; if not, the result is left unset.
    #[inline]
    #[must_use = "if there is no stand-in, the send should fail"]
    pub fn set_stand_in_result(
        &mut self,
        allowed: StandIn,
        cause: impl FnOnce() -> SendError,
    ) -> bool {
        self.0.reply.set_stand_in(allowed, cause)
    }

    /// Sets the result to `Err(error.into())`, or to a future of that.
    ///
    /// # Errors
    ///
    /// Gives `error` back unless the sender expects a `Result` whose error type is known to be
    /// `From<SendError>`.
    pub fn set_error_result(&mut self, error: SendError) -> Result<(), SendError> {
        self.0.reply.set_error(error)
    }

    /// Shows the result, or only its type if that is not known to be `Debug`.
    pub fn debug_result(&self) -> impl fmt::Debug + '_ {
        DebugOr(self.0.reply.get(), "<unset>")
    }

    /// Runs `body`, whose result must be of the `declared` type even if the sender is a call by
    /// name, which takes any. Untyped code then sees the send as it would see a typed one.
    #[inline]
    pub(crate) fn expecting(
        &mut self,
        declared: Option<Type>,
        body: impl FnOnce(&mut Self) -> Result<(), SendError>,
    ) -> Result<(), SendError> {
        let Some(declared) = declared.filter(|_| self.0.reply.is_untyped_value()) else {
            return body(self);
        };
        if !self.0.reply.accepts(declared) {
            return Err(self.refused_result(declared));
        }
        self.0.reply.narrow(declared);
        let outcome = body(self).and_then(|()| self.expect_result());
        self.0.reply.reopen();
        outcome
    }

    #[inline]
    pub(crate) fn expect_result(&self) -> Result<(), SendError> {
        match self.0.reply.is_missing() {
            true => Err(self.no_result()),
            false => Ok(()),
        }
    }

    #[cold]
    fn no_result(&self) -> SendError {
        let expected = self.result_type();
        self.error(|class, selector| SendError::NoResult { class, selector, expected })
    }

    #[cold]
    pub(crate) fn refused_result(&self, found: Type) -> SendError {
        match self.result_type() {
            Some(expected) => self.wrong_result(expected, found),
            None => self.missing_trait(found, "Send + Sync", "returning the result as a `Value`"),
        }
    }

    #[cold]
    fn wrong_result(&self, expected: Type, found: Type) -> SendError {
        self.error(|class, selector| SendError::ResultType { class, selector, expected, found })
    }
}
