//! `&mut` arguments whose types are erased: lending one, and writing through one.

use std::ptr;

use super::{AnyValue, Invocation, Raw, Slot, SlotState, Slots, Type};
use crate::raw::shape::{Param, Passing};

/// A pointer to the `wanted` that `owner` is, or is a vector of.
fn lend(owner: &mut AnyValue, wanted: Type) -> Option<Raw> {
    if owner.ty() == wanted {
        return Some(owner.raw());
    }
    let slice = wanted.as_slice().filter(|slice| slice.vec == owner.ty())?;
    // SAFETY: `owner` is that vector, and is borrowed mutably.
    Some(unsafe { (slice.lend)(owner.raw()) })
}

impl<'a> Slots<'a> {
    /// Adds a `&mut` argument that borrows from `owner`. Returns false if `owner` cannot lend one.
    pub(crate) fn push_exclusive(&mut self, wanted: Type, owner: &'a mut AnyValue) -> bool {
        let Some(pointee) = lend(owner, wanted) else { return false };
        if self.admit() {
            // SAFETY: the slot has sole use of the owner, which outlives it.
            unsafe { self.push(Slot::new(Param::new(Passing::Mutable, wanted), Some(pointee))) };
        }
        true
    }
}

impl Invocation {
    /// Swaps `value` with what a `&mut` argument refers to. Returns false unless it is of that type,
    /// or is a vector as long as that slice.
    pub(crate) fn swap_referent(&mut self, index: usize, value: &mut AnyValue) -> bool {
        let is_exclusive = |slot: &Slot| {
            slot.state() == SlotState::Set && slot.param().passing() == Passing::Mutable
        };
        let Some(slot) = self.slots().get(index).filter(is_exclusive) else { return false };
        let (ty, old) = (slot.ty(), slot.pointee());
        let Some(new) = lend(value, ty).filter(|_| !ty.is_borrowing()) else { return false };
        // SAFETY: both point to a `ty`, and `&mut self` and `value` give sole use of each. A type
        // that is no slice is that of `value`, and so is sized.
        unsafe {
            if let Some(slice) = ty.as_slice() {
                return (slice.swap)(old, new);
            }
            ptr::swap_nonoverlapping(old.get::<Byte>(), new.get::<Byte>(), ty.layout().size());
        }
        true
    }
}

type Byte = std::mem::MaybeUninit<u8>;
