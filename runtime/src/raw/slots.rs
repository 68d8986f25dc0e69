//! The arguments of a message, and who is to drop them.

use arrayvec::ArrayVec;

use super::{AnyRef, AnyValue, MAX_ARGS, Raw, Slot, SlotState, move_value};
use crate::sync::Defer;
use crate::types::shape::Passing;

/// The arguments of one message. Dropping it drops the owned values that nobody took.
#[derive(Debug)]
pub struct Slots {
    slots: ArrayVec<Slot, MAX_ARGS>,
    /// A bit for each slot that still owns a value, so that a method can take them all at once.
    owners: u16,
}

impl Slots {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { slots: ArrayVec::new(), owners: 0 }
    }

    /// # Safety
    ///
    /// What `slot` points to outlives it, and is out of others' reach unless it is only shared. An
    /// owned slot points to room for its type even when it is not set.
    #[inline]
    pub(crate) unsafe fn push(&mut self, slot: Slot) {
        let is_owner = slot.passing == Passing::Owned && slot.state == SlotState::Set;
        self.owners |= u16::from(is_owner) << self.len();
        self.slots.push(slot);
    }

    /// Points a slot elsewhere, or makes it nil.
    ///
    /// # Safety
    ///
    /// The slot is left as [`Slots::push`] requires.
    #[inline]
    pub(crate) unsafe fn repoint(&mut self, index: usize, pointee: Raw, state: SlotState) {
        (self.slots[index].pointee, self.slots[index].state) = (pointee, state);
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    fn owns(&self, index: usize) -> bool {
        self.owners & 1 << index != 0
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<Slot> {
        Some(self.current(index, *self.slots.get(index)?))
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Slot> {
        self.slots.iter().enumerate().map(|(index, &slot)| self.current(index, slot))
    }

    /// An owned slot's state is in `owners`.
    #[inline]
    fn current(&self, index: usize, slot: Slot) -> Slot {
        match slot.passing {
            Passing::Owned if self.owns(index) => Slot { state: SlotState::Set, ..slot },
            Passing::Owned => Slot { state: SlotState::Moved, ..slot },
            _ => slot,
        }
    }

    /// What an argument is or refers to, if it is set.
    #[inline]
    pub(crate) fn value(&self, index: usize) -> Option<AnyRef<'_>> {
        let slot = self.get(index).filter(|slot| slot.state == SlotState::Set)?;
        // SAFETY: a set slot points to its type, which can change only through `&mut self`.
        Some(unsafe { AnyRef::new(slot.ty, slot.pointee) })
    }

    /// An argument that is set, and is exactly a `T` or `&mut T`.
    #[inline]
    pub(crate) fn value_mut<T: ?Sized + 'static>(&mut self, index: usize) -> Option<&mut T> {
        let slot = self.get(index).filter(|slot| slot.state == SlotState::Set)?;
        let is_exclusive = matches!(slot.passing, Passing::Owned | Passing::Mutable);
        // SAFETY: the slots have the only access to that `T`.
        (is_exclusive && slot.ty.is::<T>()).then(|| unsafe { &mut *slot.pointee.get() })
    }

    /// Moves out an owned argument that is exactly a `T`.
    #[inline]
    pub(crate) fn take<T: 'static>(&mut self, index: usize) -> Option<T> {
        let slot = self.get(index).filter(|slot| self.owns(index) && slot.ty.is::<T>())?;
        self.give_up(index);
        // SAFETY: the slot owned a `T`, and no longer does.
        Some(unsafe { slot.pointee.get::<T>().read() })
    }

    /// Sets an owned argument that is exactly a `T`, and drops any old value. Otherwise gives
    /// `value` back.
    #[inline]
    pub(crate) fn put<T: 'static>(&mut self, index: usize, value: T) -> Result<(), T> {
        let Some(slot) = self.owned(index).filter(|slot| slot.ty.is::<T>()) else {
            return Err(value);
        };
        let _old = self.take::<T>(index);
        // SAFETY: the slot has room for a `T`, and has none in it.
        unsafe { slot.pointee.get::<T>().write(value) };
        self.owners |= 1 << index;
        Ok(())
    }

    /// Like [`Slots::put`], for a value that moves into the argument's type.
    pub(crate) fn put_erased(&mut self, index: usize, value: AnyValue) -> Result<(), AnyValue> {
        let Some(slot) = self.owned(index).filter(|slot| value.borrow().moves_into(slot.ty)) else {
            return Err(value);
        };
        // SAFETY: the old value, if any, moves out, and one that fits moves in.
        let _old = unsafe {
            let old = self.owns(index).then(|| AnyValue::read(slot.ty, slot.pointee.get()));
            move_value(slot.ty, value.into_room().as_ptr(), slot.pointee.get());
            old
        };
        self.owners |= 1 << index;
        Ok(())
    }

    #[inline]
    fn owned(&self, index: usize) -> Option<Slot> {
        self.get(index).filter(|slot| slot.passing == Passing::Owned)
    }

    /// Leaves an owned value where it is, for someone else to take.
    #[inline]
    pub(crate) fn give_up(&mut self, index: usize) {
        self.owners &= !(1 << index);
    }

    /// [Gives up](Self::give_up) every owned value.
    #[inline]
    pub(crate) fn give_up_all(&mut self) {
        self.owners = 0;
    }

    /// For a callee to read its arguments from.
    #[inline]
    pub(crate) fn as_ptr(&self) -> *const Slot {
        self.slots.as_ptr()
    }

    /// Removes the arguments from `len` on, last first.
    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        if self.owners >> len != 0 {
            self.drop_down_to(len);
        }
        self.slots.truncate(len);
    }

    fn drop_down_to(&mut self, len: usize) {
        if self.len() > len
            && let Some(slot) = self.slots.pop()
        {
            let is_owner = self.owns(self.len());
            self.give_up(self.len());
            // The others are dropped even if this one panics.
            let _rest = Defer(|| self.drop_down_to(len));
            if is_owner {
                // SAFETY: the slot was the value's one owner.
                unsafe { slot.ty.drop_value(slot.pointee) }
            }
        }
    }
}

impl Drop for Slots {
    #[inline]
    fn drop(&mut self) {
        self.truncate(0);
    }
}
