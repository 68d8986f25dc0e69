//! Reading, replacing and adding arguments.
//!
//! A slot is named by its pointee, never by a reference type, so no borrow can be passed off as
//! `&'static`, and what is read borrows from the invocation.

use std::fmt;
use std::rc::Rc;

use super::{Invocation, Undo};
use crate::types::any_value::{self, AnyValue};
use crate::types::number::Number;
use crate::types::slot::{MAX_ARGS, Raw, Slot, SlotState};
use crate::{Param, Passing, SendError, Type};

impl Invocation {
    /// The number of arguments, not counting target and selector.
    #[inline]
    pub fn arg_count(&self) -> usize {
        self.slots().len() + self.0.surplus as usize
    }

    /// The types of the arguments, as the sender passed them.
    #[inline]
    pub fn arg_types(&self) -> impl Iterator<Item = Param> {
        self.slots().iter().map(Slot::param)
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
        let slot = self.slot(index)?;
        let pointee = match slot.state {
            SlotState::Moved => return Err(self.unset(index)),
            SlotState::Nil if slot.ty.starts_with(Type::of::<T>()) => return Ok(None),
            SlotState::Nil => None,
            SlotState::Set if slot.ty.is::<T>() => Some(slot.pointee),
            // SAFETY: a set slot points to its type.
            SlotState::Set => unsafe { slot.ty.view(slot.pointee, Type::of::<T>()) },
        };
        let wanted = || Param::new(slot.passing, Type::of::<T>());
        let pointee = pointee.ok_or_else(|| self.mismatch(index, wanted(), slot.param()))?;
        // SAFETY: it points to a `T`, which nothing can change or move while `self` is borrowed.
        Ok(Some(unsafe { pointee.as_ref() }))
    }

    /// Mutably borrows an argument that is passed by value or as `&mut T`.
    ///
    /// # Errors
    ///
    /// If the argument is not exactly such a `T`, has been moved out, or does not exist.
    #[inline]
    pub fn arg_mut<T: ?Sized + 'static>(&mut self, index: usize) -> Result<&mut T, SendError> {
        let slot = self.exclusive_slot::<T>(index, &[Passing::Mutable, Passing::Owned])?;
        // SAFETY: the invocation has the only access to that `T`.
        Ok(unsafe { &mut *slot.pointee.get() })
    }

    /// Moves out an argument that is passed by value, leaving it unset.
    ///
    /// # Errors
    ///
    /// If the argument is not exactly such a `T`, has been moved out, or does not exist.
    pub fn take_arg<T: 'static>(&mut self, index: usize) -> Result<T, SendError> {
        let slot = self.exclusive_slot::<T>(index, &[Passing::Owned])?;
        self.0.exact = None;
        // SAFETY: the slot owned a `T`, and no longer does.
        unsafe {
            self.slots_mut()[index].state = SlotState::Moved;
            Ok(slot.pointee.get::<T>().read())
        }
    }

    /// Replaces an argument. A borrowed one is given an owned value to borrow from: a `String` or
    /// a literal for a `&str`, a `Vec` for a slice, an `Id` for an object.
    ///
    /// # Errors
    ///
    /// If `value` does not fit the type that the sender passed, or the argument does not exist.
    #[inline]
    pub fn set_arg<T: 'static>(&mut self, index: usize, value: T) -> Result<(), SendError> {
        let slot = *self.slot(index)?;
        if slot.passing != Passing::Owned || !slot.ty.is::<T>() {
            return self.set_erased_arg(index, AnyValue::new(value));
        }
        // SAFETY: the slot has room for a `T`, and its state says whether one is there.
        let _old = unsafe {
            let place = slot.pointee.get::<T>();
            let old = slot.owns_value().then(|| place.read());
            place.write(value);
            self.slots_mut()[index].state = SlotState::Set;
            old
        };
        Ok(())
    }

    pub(crate) fn set_erased_arg(
        &mut self,
        index: usize,
        value: AnyValue,
    ) -> Result<(), SendError> {
        let old = *self.slot(index)?;
        let found = Param::new(Passing::Owned, value.ty());
        if old.passing == Passing::Owned {
            // SAFETY: `value` holds its type.
            if !unsafe { value.ty().moves_into(value.raw(), old.ty) } {
                return Err(self.mismatch(index, old.param(), found));
            }
            let room = value.into_room();
            // SAFETY: the old value, if any, moves out, and one that fits moves in.
            let _old = unsafe {
                let place = old.pointee.get();
                let previous = old.owns_value().then(|| AnyValue::read(old.ty, place));
                any_value::move_value(old.ty, room.as_ptr(), place);
                self.slots_mut()[index].state = SlotState::Set;
                previous
            };
            return Ok(());
        }
        let value = Rc::new(value);
        let pointee = match old.passing {
            Passing::Mutable => (value.ty() == old.ty).then(|| value.raw()),
            // SAFETY: `value` holds its type, and the journal keeps it while the slot uses it.
            _ => unsafe { value.ty().view(value.raw(), old.ty) },
        };
        let pointee = pointee.ok_or_else(|| self.mismatch(index, old.param(), found))?;
        self.replace_borrow(index, Some((pointee, value)));
        Ok(())
    }

    /// Makes an `Option<&T>` argument `None`.
    ///
    /// # Errors
    ///
    /// If the argument is not an `Option<&T>`, or does not exist.
    pub fn clear_arg(&mut self, index: usize) -> Result<(), SendError> {
        let param = self.slot(index)?.param();
        if param.passing() != Passing::Optional {
            return Err(self.mismatch(index, param, Param::new(Passing::Optional, param.ty())));
        }
        self.replace_borrow(index, None);
        Ok(())
    }

    fn replace_borrow(&mut self, index: usize, new: Option<(Raw, Rc<AnyValue>)>) {
        let old = self.slots()[index];
        let (pointee, _new) = new.unzip();
        self.0.journal.push(Undo::Replaced { index, old, _new });
        // SAFETY: the journal keeps the pointee until it restores the old slot.
        unsafe { self.slots_mut()[index] = Slot::new(old.param(), pointee) };
    }

    /// Adds an argument, for a method that takes more than the sender passed. It can fill an owned
    /// or a borrowed parameter. With more than twelve, every `invoke` is an error.
    pub fn push_arg<T: 'static>(&mut self, value: T) {
        self.push_erased_arg(AnyValue::new(value), false);
    }

    pub(crate) fn push_erased_arg(&mut self, value: AnyValue, converts: bool) {
        self.0.exact = None;
        if self.slots().len() == MAX_ARGS {
            self.0.surplus = self.0.surplus.saturating_add(1);
            return;
        }
        let room = Rc::new(value.into_room());
        let slot = Slot { converts, ..Slot::lendable(room.ty(), room.raw()) };
        self.0.journal.push(Undo::Pushed { _room: room });
        // SAFETY: the slot owns the value, and the journal keeps the room until it pops the slot.
        unsafe { self.0.slots.as_mut().push(slot) };
    }

    /// Shows an argument's value, or only its type if that is not known to be `Debug`.
    pub fn debug_arg(&self, index: usize) -> impl fmt::Debug + '_ {
        DebugArg(self.slots().get(index))
    }

    #[inline]
    pub(super) fn slot(&self, index: usize) -> Result<&Slot, SendError> {
        self.slots().get(index).ok_or_else(|| self.unset(index))
    }

    #[inline]
    fn exclusive_slot<T: ?Sized + 'static>(
        &self,
        index: usize,
        modes: &[Passing],
    ) -> Result<Slot, SendError> {
        let slot = *self.slot(index)?;
        if !slot.ty.is::<T>() || !modes.contains(&slot.passing) {
            let wanted = Param::new(modes[0], Type::of::<T>());
            return Err(self.mismatch(index, wanted, slot.param()));
        }
        (slot.state == SlotState::Set).then_some(slot).ok_or_else(|| self.unset(index))
    }

    #[cold]
    pub(super) fn unset(&self, index: usize) -> SendError {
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
    pub(super) fn mismatch(&self, index: usize, expected: Param, found: Param) -> SendError {
        self.error(|class, selector| SendError::ArgumentType {
            class,
            selector,
            index,
            expected,
            found,
        })
    }
}

struct DebugArg<'a>(Option<&'a Slot>);

impl fmt::Debug for DebugArg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.map(|slot| (slot, slot.state)) {
            // SAFETY: a set slot points to its type, and the invocation is borrowed.
            Some((slot, SlotState::Set)) => unsafe {
                any_value::debug_value(slot.ty, slot.pointee, f)
            },
            Some((_, SlotState::Nil)) => f.write_str("None"),
            Some((_, SlotState::Moved)) | None => f.write_str("<unset>"),
        }
    }
}
