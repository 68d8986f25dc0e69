//! Invocations whose arguments are values made for the occasion: clones, or a caller's `Value`s.

use std::marker::PhantomData;

use arrayvec::ArrayVec;

use super::reply::{Reply, Scratch};
use super::{Frame, Invocation, Sender, bind};
use crate::types::any_value::{AnyValue, Room};
use crate::types::slot::{MAX_ARGS, Raw, Slot, SlotState, Slots};
use crate::{Object, Param, Passing, Sel, SendError, Type};

/// Arguments that are being gathered. Those past the twelfth are counted and dropped.
pub(crate) struct Arguments<'a> {
    /// An owned slot points nowhere until [`Self::slots`], because its room may move before then.
    slots: Slots,
    /// One for each owned slot, in order.
    rooms: ArrayVec<Room, MAX_ARGS>,
    surplus: u32,
    borrows: PhantomData<&'a AnyValue>,
}

impl Default for Arguments<'_> {
    #[inline(always)]
    fn default() -> Self {
        Self { slots: Slots::new(), rooms: ArrayVec::new(), surplus: 0, borrows: PhantomData }
    }
}

impl Drop for Arguments<'_> {
    #[inline]
    fn drop(&mut self) {
        self.slots().truncate(0);
    }
}

impl<'a> Arguments<'a> {
    #[inline]
    fn has_space(&mut self) -> bool {
        let has_space = self.slots.len() < MAX_ARGS;
        self.surplus = self.surplus.saturating_add((!has_space).into());
        has_space
    }

    /// Adds a value that can fill an owned or a borrowed parameter.
    #[inline]
    pub fn push_value(&mut self, value: AnyValue) {
        if self.has_space() {
            let slot = Slot { converts: true, ..Slot::lendable(value.ty(), Raw::DANGLING) };
            self.rooms.push(value.into_room());
            // SAFETY: the slot is pointed at its room before it is used or dropped.
            unsafe { self.slots.push(slot) };
        }
    }

    /// Adds a clone of `value`. Returns false if its type is not known to be `Clone`.
    #[inline]
    pub fn push_clone(&mut self, value: &AnyValue, lendable: bool) -> bool {
        // SAFETY: `value` holds its type.
        unsafe { self.push_clone_of(value.ty(), value.raw(), lendable) }
    }

    /// # Safety
    ///
    /// `value` points to a `ty`.
    #[inline]
    unsafe fn push_clone_of(&mut self, ty: Type, value: Raw, lendable: bool) -> bool {
        let Some(clone) = ty.known(|facts| &facts.clone) else { return false };
        if self.has_space() {
            self.rooms.push(Room::new(ty));
            // SAFETY: `clone` was made for `ty`. If it panics, the room is last and has no slot.
            // The slot is pointed at its room before it is used or dropped.
            unsafe {
                clone(value, self.rooms[self.rooms.len() - 1].as_ptr());
                self.slots.push(Slot {
                    lendable,
                    converts: lendable,
                    ..Slot::lendable(ty, Raw::DANGLING)
                });
            }
        }
        true
    }

    /// Adds a `&T` or `Option<&T>` that borrows from `owner`. Returns false if that cannot lend one.
    #[inline]
    pub fn push_borrow(&mut self, param: Param, owner: Option<&'a AnyValue>) -> bool {
        // SAFETY: the owner holds its type.
        let pointee = owner.map(|owner| unsafe { owner.ty().view(owner.raw(), param.ty()) });
        let fits = matches!(
            (param.passing(), pointee),
            (Passing::Shared, Some(Some(_))) | (Passing::Optional, Some(Some(_)) | None)
        );
        if fits && self.has_space() {
            // SAFETY: the owner stays borrowed while the arguments live.
            unsafe { self.slots.push(Slot::new(param, pointee.flatten())) };
        }
        fits
    }

    #[inline]
    fn slots(&mut self) -> &mut Slots {
        // SAFETY: each owned slot gets its own room, which cannot move while the result is borrowed.
        let slots = unsafe { self.slots.as_mut_slice() }.iter_mut();
        for (slot, room) in slots.filter(|slot| slot.passing == Passing::Owned).zip(&self.rooms) {
            slot.pointee = room.raw();
        }
        &mut self.slots
    }

    /// Makes an invocation that takes any `Send + Sync` result, has `run` deliver it, and returns that result.
    #[inline]
    pub fn send(
        &mut self,
        target: &Object,
        selector: Sel,
        sender: Sender,
        run: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
    ) -> Result<Option<AnyValue>, SendError> {
        let surplus = self.surplus;
        let mut scratch = Scratch::new();
        // SAFETY: the scratch outlives the frame.
        let reply = unsafe { Reply::open(&mut scratch, true) };
        let mut frame = Frame::new(target, selector, self.slots(), reply, sender);
        let invocation = frame.invocation();
        invocation.0.surplus = surplus;
        run(invocation)?;
        Ok(invocation.0.reply.take())
    }
}

impl Invocation {
    /// Runs `body` with clones in place of the by-value arguments.
    pub(crate) fn with_cloned_args(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<(), SendError>,
    ) -> Result<(), SendError> {
        let mut arguments = Arguments::default();
        for (index, slot) in self.slots().iter().enumerate() {
            if slot.state == SlotState::Moved {
                return Err(self.unset(index));
            }
            // SAFETY: a set slot points to its type. A borrowed one is out of reach until its copy
            // has gone.
            unsafe {
                if slot.passing != Passing::Owned {
                    arguments.slots.push(*slot);
                } else if !arguments.push_clone_of(slot.ty, slot.pointee, slot.lendable) {
                    return Err(self.not_clone(slot.ty));
                }
            }
        }
        self.with_slots(arguments.slots(), body)
    }

    fn clone_arg(&self, index: usize) -> Result<AnyValue, SendError> {
        let slot = self.slot(index)?;
        if slot.state != SlotState::Set {
            return Err(self.unset(index));
        }
        // SAFETY: a set slot points to its type.
        unsafe { AnyValue::cloned(slot.ty, slot.pointee) }.ok_or_else(|| self.not_clone(slot.ty))
    }

    fn not_clone(&self, ty: Type) -> SendError {
        self.missing_trait(ty, "Clone", "copying an argument")
    }

    /// An owned copy of an argument, or `None` for a `None`. An object is retained, and any other
    /// borrowed value is cloned.
    pub(crate) fn own_arg(&self, index: usize) -> Result<Option<AnyValue>, SendError> {
        let slot = self.slot(index)?;
        let owner = match (slot.state, slot.passing) {
            (SlotState::Nil, _) => return Ok(None),
            // SAFETY: a set slot points to its type.
            (SlotState::Set, Passing::Shared | Passing::Optional) => unsafe {
                bind::to_owner(slot)
            },
            _ => None,
        };
        owner.map_or_else(|| self.clone_arg(index), Ok).map(Some)
    }

    /// The type of an argument, and whether it can also fill a borrowed parameter.
    pub(crate) fn arg_param(&self, index: usize) -> Result<(Param, bool), SendError> {
        self.slot(index).map(|slot| (slot.param(), slot.lendable))
    }

    pub(crate) fn missing_trait(
        &self,
        ty: Type,
        name: &'static str,
        purpose: &'static str,
    ) -> SendError {
        SendError::MissingTrait { selector: self.selector(), ty, name, purpose }
    }
}
