//! Reading, replacing and adding arguments.
//!
//! A caller names a borrowed argument by the type behind the reference, `str` for a `&str`, and gets
//! a borrow of the invocation. So no argument can be passed off as `&'static`.

use std::fmt;

use super::{DebugOr, Invocation};
use crate::raw::{AnyRef, AnyValue, Slot, SlotState};
use crate::{BorrowError, Param, Passing, SendError, Type};

const CHECKED: &str = "the argument has been checked";

impl Invocation {
    /// The number of arguments, not counting target and selector.
    #[inline]
    pub fn arg_count(&self) -> usize {
        self.slots().count()
    }

    /// The types of the arguments, as the sender passed them.
    #[inline]
    pub fn arg_types(&self) -> impl Iterator<Item = Param> {
        self.slots().iter().map(|slot| slot.param())
    }

    /// Borrows an argument. `T` names what is passed, less any reference: `str` for a `&str`. An
    /// object can be read as any class that it is of, and a `String` or `Vec` as its slice.
    ///
    /// # Errors
    ///
    /// If the argument is of another type, is `None`, has been moved out, or does not exist.
    #[inline]
    pub fn arg<T: ?Sized + 'static>(&self, index: usize) -> Result<&T, SendError> {
        self.optional_arg(index)?.ok_or_else(|| self.unset(index))
    }

    /// Like [`arg`](Self::arg), for an `Option<&T>`.
    ///
    /// # Errors
    ///
    /// If the argument is of another type, has been moved out, or does not exist.
    #[inline]
    pub fn optional_arg<T: ?Sized + 'static>(&self, index: usize) -> Result<Option<&T>, SendError> {
        if let Some(arg) = self.slots().value(index).and_then(|arg| arg.downcast()) {
            return Ok(Some(arg));
        }
        if let Some(param) = self.kept_reference(index) {
            return self.kept_arg(index, param);
        }
        let (slot, wanted) = (self.slot(index)?, Type::of::<T>());
        match slot.state() {
            SlotState::Moved => Err(self.unset(index)),
            SlotState::Nil if slot.ty().starts_with(wanted) => Ok(None),
            _ => {
                Err(self.wrong_arg(index, Param::new(slot.param().passing(), wanted), slot.param()))
            }
        }
    }

    /// Mutably borrows an argument that is passed by value or as `&mut T`.
    ///
    /// # Errors
    ///
    /// If the argument is not exactly such a `T`, has been moved out, or does not exist.
    #[inline]
    pub fn arg_mut<T: ?Sized + 'static>(&mut self, index: usize) -> Result<&mut T, SendError> {
        if let Some(param) = self.kept_reference(index) {
            let wanted = Param::new(Passing::Mutable, Type::of::<T>());
            self.slots().value(index).ok_or_else(|| self.unset(index))?;
            (param == wanted).then_some(()).ok_or_else(|| self.wrong_arg(index, wanted, param))?;
            return Ok(self.kept_slot_mut(index).expect(CHECKED));
        }
        self.check_exclusive::<T>(index, &[Passing::Mutable, Passing::Owned])?;
        Ok(self.slot_mut(index).expect(CHECKED))
    }

    /// Moves out an argument that is passed by value, leaving it unset.
    ///
    /// # Errors
    ///
    /// If the argument is not exactly such a `T`, has been moved out, or does not exist.
    pub fn take_arg<T: 'static>(&mut self, index: usize) -> Result<T, SendError> {
        self.check_exclusive::<T>(index, &[Passing::Owned])?;
        Ok(self.take_slot(index).expect(CHECKED))
    }

    /// Replaces an argument. A borrowed one is given an owned value to borrow from: a `String` or
    /// a literal for a `&str`, a `Vec` for a slice, an `Id` for an object.
    ///
    /// # Errors
    ///
    /// If `value` does not fit the type that the sender passed, or the argument does not exist.
    #[inline]
    pub fn set_arg<T: 'static>(&mut self, index: usize, value: T) -> Result<(), SendError> {
        let outcome = self.put_slot(index, value);
        outcome.or_else(|value| self.set_erased_arg(index, AnyValue::new(value)))
    }

    pub(crate) fn set_erased_arg(
        &mut self,
        index: usize,
        value: AnyValue,
    ) -> Result<(), SendError> {
        let (param, found) = (self.slot(index)?.param(), Param::new(Passing::Owned, value.ty()));
        self.set_slot(index, Some(value)).ok_or_else(|| self.wrong_arg(index, param, found))
    }

    /// Makes an `Option<&T>` argument `None`.
    ///
    /// # Errors
    ///
    /// If the argument is not an `Option<&T>`, or does not exist.
    pub fn clear_arg(&mut self, index: usize) -> Result<(), SendError> {
        let param = self.slot(index)?.param();
        let found = Param::new(Passing::Optional, param.ty());
        self.set_slot(index, None).ok_or_else(|| self.wrong_arg(index, param, found))
    }

    /// Adds an argument, for a method that takes more than the sender passed. It can fill an owned
    /// or a borrowed parameter. With more than twelve, every `invoke` is an error.
    pub fn push_arg<T: 'static>(&mut self, value: T) {
        self.push_slot(AnyValue::new(value), None);
    }

    /// Shows an argument's value, or only its type if that is not known to be `Debug`.
    pub fn debug_arg(&self, index: usize) -> impl fmt::Debug + '_ {
        let is_nil = self.slots().get(index).is_some_and(|slot| slot.state() == SlotState::Nil);
        DebugOr(self.slots().value(index), if is_nil { "None" } else { "<unset>" })
    }

    /// The argument's type, if it is a plain reference that an `async fn`'s future keeps. It then
    /// shares the future's lifetime, so it can be read but not replaced.
    #[inline]
    fn kept_reference(&self, index: usize) -> Option<Param> {
        let ty = self.slots().get(index)?.ty();
        let is_kept = ty.is_borrowing() && self.result_type()?.is_future();
        Some(is_kept.then(|| ty.referent())??.param)
    }

    fn kept_arg<T: ?Sized + 'static>(
        &self,
        index: usize,
        param: Param,
    ) -> Result<Option<&T>, SendError> {
        let wanted = Param::new(param.passing(), Type::of::<T>());
        let referent = self.slots().value(index).and_then(AnyRef::referent);
        let arg = match referent.ok_or_else(|| self.unset(index))? {
            Some(referent) => referent.downcast().map(Some),
            None => param.ty().starts_with(wanted.ty()).then_some(None),
        };
        arg.ok_or_else(|| self.wrong_arg(index, wanted, param))
    }

    /// An argument that untyped code may read, replace or copy.
    #[inline]
    pub(crate) fn slot(&self, index: usize) -> Result<Slot, SendError> {
        match self.slots().get(index) {
            Some(slot) if slot.ty().is_borrowing() => {
                Err(self.refused_borrow(BorrowError::Argument(index, slot.param())))
            }
            slot => slot.ok_or_else(|| self.unset(index)),
        }
    }

    /// Checks that an argument is set, is exactly a `T`, and is passed in one of these `modes`.
    #[inline]
    fn check_exclusive<T: ?Sized + 'static>(
        &self,
        index: usize,
        modes: &[Passing],
    ) -> Result<(), SendError> {
        let slot = self.slot(index)?;
        if !slot.ty().is::<T>() || !modes.contains(&slot.param().passing()) {
            let wanted = Param::new(modes[0], Type::of::<T>());
            return Err(self.wrong_arg(index, wanted, slot.param()));
        }
        (slot.state() == SlotState::Set).then_some(()).ok_or_else(|| self.unset(index))
    }

    /// An owned copy of an argument, or `None` for a `None`. An object is retained, and any other
    /// borrowed value is cloned.
    pub(crate) fn own_arg(&self, index: usize) -> Result<Option<AnyValue>, SendError> {
        let slot = self.slot(index)?;
        if slot.state() == SlotState::Nil {
            return Ok(None);
        }
        let value = self.slots().value(index).ok_or_else(|| self.unset(index))?;
        let is_shared = matches!(slot.param().passing(), Passing::Shared | Passing::Optional);
        let copy = is_shared.then(|| value.to_owner()).flatten().or_else(|| value.try_clone());
        copy.ok_or_else(|| self.not_cloned(index)).map(Some)
    }
}
