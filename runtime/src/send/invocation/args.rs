//! Reading, replacing and adding arguments.
//!
//! A slot is named by its pointee, never by a reference type, so no borrow can be passed off as
//! `&'static`, and what is read borrows from the invocation.

use std::fmt;

use super::{DebugOr, Invocation};
use crate::raw::{AnyValue, Slot, SlotState};
use crate::types::number::Number;
use crate::{Param, Passing, SendError, Type};

const CHECKED: &str = "the argument has been checked";

impl Invocation {
    /// The number of arguments, not counting target and selector.
    #[inline]
    pub fn arg_count(&self) -> usize {
        self.slots().len() + self.0.surplus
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
        let (slot, wanted) = (self.slot(index)?, Type::of::<T>());
        match slot.state {
            SlotState::Moved => Err(self.unset(index)),
            SlotState::Nil if slot.ty.starts_with(wanted) => Ok(None),
            _ => Err(self.mismatch(index, Param::new(slot.passing, wanted), slot.param())),
        }
    }

    /// Mutably borrows an argument that is passed by value or as `&mut T`.
    ///
    /// # Errors
    ///
    /// If the argument is not exactly such a `T`, has been moved out, or does not exist.
    #[inline]
    pub fn arg_mut<T: ?Sized + 'static>(&mut self, index: usize) -> Result<&mut T, SendError> {
        self.check_exclusive::<T>(index, &[Passing::Mutable, Passing::Owned])?;
        Ok(self.exact_slots_mut().value_mut(index).expect(CHECKED))
    }

    /// Moves out an argument that is passed by value, leaving it unset.
    ///
    /// # Errors
    ///
    /// If the argument is not exactly such a `T`, has been moved out, or does not exist.
    pub fn take_arg<T: 'static>(&mut self, index: usize) -> Result<T, SendError> {
        self.check_exclusive::<T>(index, &[Passing::Owned])?;
        Ok(self.slots_mut().take(index).expect(CHECKED))
    }

    /// Replaces an argument. A borrowed one is given an owned value to borrow from: a `String` or
    /// a literal for a `&str`, a `Vec` for a slice, an `Id` for an object.
    ///
    /// # Errors
    ///
    /// If `value` does not fit the type that the sender passed, or the argument does not exist.
    #[inline]
    pub fn set_arg<T: 'static>(&mut self, index: usize, value: T) -> Result<(), SendError> {
        let outcome = self.exact_slots_mut().put(index, value);
        outcome.or_else(|value| self.set_erased_arg(index, AnyValue::new(value)))
    }

    pub(crate) fn set_erased_arg(
        &mut self,
        index: usize,
        value: AnyValue,
    ) -> Result<(), SendError> {
        let (param, found) = (self.slot(index)?.param(), Param::new(Passing::Owned, value.ty()));
        let is_set = match self.exact_slots_mut().put_erased(index, value) {
            Ok(()) => Some(()),
            Err(owner) => self.replace_borrow(index, Some(owner)),
        };
        is_set.ok_or_else(|| self.mismatch(index, param, found))
    }

    /// Makes an `Option<&T>` argument `None`.
    ///
    /// # Errors
    ///
    /// If the argument is not an `Option<&T>`, or does not exist.
    pub fn clear_arg(&mut self, index: usize) -> Result<(), SendError> {
        let param = self.slot(index)?.param();
        let found = Param::new(Passing::Optional, param.ty());
        self.replace_borrow(index, None).ok_or_else(|| self.mismatch(index, param, found))
    }

    /// Adds an argument, for a method that takes more than the sender passed. It can fill an owned
    /// or a borrowed parameter. With more than twelve, every `invoke` is an error.
    pub fn push_arg<T: 'static>(&mut self, value: T) {
        self.push_erased_arg(AnyValue::new(value), false);
    }

    /// Shows an argument's value, or only its type if that is not known to be `Debug`.
    pub fn debug_arg(&self, index: usize) -> impl fmt::Debug + '_ {
        let is_nil = self.slot(index).is_ok_and(|slot| slot.state == SlotState::Nil);
        DebugOr(self.slots().value(index), if is_nil { "None" } else { "<unset>" })
    }

    #[inline]
    pub(crate) fn slot(&self, index: usize) -> Result<Slot, SendError> {
        self.slots().get(index).ok_or_else(|| self.unset(index))
    }

    #[inline]
    fn check_exclusive<T: ?Sized + 'static>(
        &self,
        index: usize,
        modes: &[Passing],
    ) -> Result<(), SendError> {
        let slot = self.slot(index)?;
        if !slot.ty.is::<T>() || !modes.contains(&slot.passing) {
            let wanted = Param::new(modes[0], Type::of::<T>());
            return Err(self.mismatch(index, wanted, slot.param()));
        }
        (slot.state == SlotState::Set).then_some(()).ok_or_else(|| self.unset(index))
    }

    /// An owned copy of an argument, or `None` for a `None`. An object is retained, and any other
    /// borrowed value is cloned.
    pub(crate) fn own_arg(&self, index: usize) -> Result<Option<AnyValue>, SendError> {
        let slot = self.slot(index)?;
        if slot.state == SlotState::Nil {
            return Ok(None);
        }
        let value = self.slots().value(index).ok_or_else(|| self.unset(index))?;
        let is_shared = matches!(slot.passing, Passing::Shared | Passing::Optional);
        let copy = is_shared.then(|| value.to_owner()).flatten().or_else(|| value.try_clone());
        copy.ok_or_else(|| self.not_clone(slot.ty)).map(Some)
    }

    /// The type of an argument, and whether it can also fill a borrowed parameter.
    pub(crate) fn arg_param(&self, index: usize) -> Result<(Param, bool), SendError> {
        self.slot(index).map(|slot| (slot.param(), slot.lendable))
    }

    #[cold]
    pub(crate) fn not_clone(&self, ty: Type) -> SendError {
        self.missing_trait(ty, "Clone", "copying an argument")
    }

    #[cold]
    pub(crate) fn unset(&self, index: usize) -> SendError {
        self.error(|class, selector| SendError::ArgumentUnset { class, selector, index })
    }

    /// The error for a `number` that `expected` refused, if that takes other numbers.
    #[cold]
    pub(crate) fn out_of_range(
        &self,
        index: usize,
        expected: Param,
        number: Option<Number>,
    ) -> Option<SendError> {
        let expected = expected.ty().payload();
        let number = number.filter(|_| expected.is_number())?.to_string().into();
        Some(self.error(|class, selector| SendError::ArgumentRange {
            class,
            selector,
            index,
            expected,
            number,
        }))
    }

    #[cold]
    pub(crate) fn mismatch(&self, index: usize, expected: Param, found: Param) -> SendError {
        self.error(|class, selector| SendError::ArgumentType {
            class,
            selector,
            index,
            expected,
            found,
        })
    }
}
