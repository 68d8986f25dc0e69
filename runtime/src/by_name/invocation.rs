//! An invocation's arguments and result as `Value`s, for forwarders that know no types.

use super::convert::{CONVERTER, misfit};
use crate::raw::AnyValue;
use crate::types::mismatch::Mismatch;
use crate::{Invocation, Param, Passing, SendError, Type, Value};

/// On an `unsendable` target's own thread, these take types that are not `Send + Sync` too, and give
/// [local](Value::new_local) values.
impl Invocation {
    /// A copy of an argument: a `String` for a `&str`, an `Id` for an object, and nil for a `None`.
    ///
    /// # Errors
    ///
    /// If the argument does not exist, has been moved out, or is not known to be
    /// `Clone + Send + Sync`.
    pub fn arg_value(&self, index: usize) -> Result<Value, SendError> {
        self.own_arg(index)?.map_or_else(|| Ok(Value::nil()), |arg| self.to_value(arg, PURPOSE))
    }

    /// [`arg_value`](Self::arg_value) for each argument.
    ///
    /// # Errors
    ///
    /// As for `arg_value`.
    pub fn arg_values(&self) -> Result<Vec<Value>, SendError> {
        (0..self.arg_count()).map(|index| self.arg_value(index)).collect()
    }

    /// Like [`set_arg`](Self::set_arg), converting `value` to the type that the sender passed.
    ///
    /// # Errors
    ///
    /// If `value` does not convert, or the argument does not exist.
    pub fn set_arg_value(&mut self, index: usize, value: Value) -> Result<(), SendError> {
        let param = self.slot(index)?.param();
        if value.is_none_for(param) {
            return self.clear_arg(index);
        }
        let number = value.as_number();
        let outcome = self.set_erased_arg(index, self.fit(value, param, Some(index))?);
        outcome.map_err(|error| self.out_of_range(index, param, number).unwrap_or(error))
    }

    /// Writes `value` through a `&mut` argument, so that the sender sees it. A slice takes a
    /// sequence of its own length.
    ///
    /// # Errors
    ///
    /// If `value` does not convert, or the argument is a shared reference or does not exist. The
    /// argument is then unchanged.
    pub fn write_arg_value(&mut self, index: usize, value: Value) -> Result<(), SendError> {
        let (param, number) = (self.slot(index)?.param(), value.as_number());
        match param.passing() {
            Passing::Mutable => {}
            // A call by name passes what the method will borrow.
            Passing::Owned => return self.set_arg_value(index, value),
            _ => {
                return Err(self.wrong_arg(index, Param::new(Passing::Mutable, param.ty()), param));
            }
        }
        let mut value = self.fit(value, param, Some(index))?;
        if self.swap_referent(index, &mut value) {
            return Ok(());
        } else if value.ty() == super::convert::holder(param) {
            let mismatch = Mismatch::new(format_args!("a `{param}` cannot change its length"));
            return Err(misfit(self.target(), self.selector(), Some(index), mismatch));
        }
        let found = Param::new(Passing::Owned, value.ty());
        Err(self
            .out_of_range(index, param, number)
            .unwrap_or_else(|| self.wrong_arg(index, param, found)))
    }

    /// `value` for the argument at `index`, or without one for the result.
    fn fit(&self, value: Value, param: Param, index: Option<usize>) -> Result<AnyValue, SendError> {
        value.fit(param).map_err(|(_, part)| misfit(self.target(), self.selector(), index, part))
    }

    /// Like [`push_arg`](Self::push_arg). The value is converted to the type of whichever
    /// parameter it comes to fill.
    pub fn push_arg_value(&mut self, value: Value) {
        self.push_slot(value.into_erased(), Some(&CONVERTER));
    }

    /// A copy of the result.
    ///
    /// # Errors
    ///
    /// If there is none yet, or it is not known to be `Clone + Send + Sync`.
    pub fn result_value(&self) -> Result<Value, SendError> {
        let result = self.held_result()?;
        let missing = || self.missing_trait(result.ty(), "Clone", "copying a result");
        self.to_value(result.try_clone().ok_or_else(missing)?, PURPOSE)
    }

    /// Moves the result out, leaving none.
    ///
    /// # Errors
    ///
    /// If there is none yet, or it is not known to be `Send + Sync`, in which case it stays.
    pub fn take_result_value(&mut self) -> Result<Value, SendError> {
        let ty = self.held_result()?.ty();
        match self.may_hold(ty) {
            true => Ok(self.take_any_result()),
            false => Err(self.missing_trait(ty, "Send + Sync", PURPOSE)),
        }
    }

    /// Like [`set_result`](Self::set_result), converting `value` to the type that the sender
    /// expects.
    ///
    /// # Errors
    ///
    /// If `value` does not convert.
    pub fn set_result_value(&mut self, value: Value) -> Result<(), SendError> {
        let result = match self.result_type() {
            Some(wanted) => self.fit(value, Param::new(Passing::Owned, wanted), None)?,
            None => value.into_erased(),
        };
        self.reply_mut().set_erased(result).map_err(|found| self.refused_result(found))
    }

    /// Moves out a result that a `Value` may hold. No result is nil.
    #[inline]
    pub(super) fn take_any_result(&mut self) -> Value {
        self.reply_mut().take().map_or_else(Value::nil, Value::from_any)
    }

    /// `purpose` says in the error what the `Value` was for.
    pub(super) fn to_value(
        &self,
        value: AnyValue,
        purpose: &'static str,
    ) -> Result<Value, SendError> {
        match self.may_hold(value.ty()) {
            true => Ok(Value::from_any(value)),
            false => Err(self.missing_trait(value.ty(), "Send + Sync", purpose)),
        }
    }

    /// Whether a `Value` may hold a `ty` from this message. Only an unsendable target gets local
    /// values, since the code around any other expects to use them on every thread.
    fn may_hold(&self, ty: Type) -> bool {
        ty.is_thread_safe() || (!ty.is_borrowing() && self.target().is_confined_here())
    }
}

const PURPOSE: &str = "making a `Value`";
