//! Invocations whose arguments are values made for the occasion: clones, or a caller's `Value`s.

use std::marker::PhantomData;

use arrayvec::ArrayVec;

use super::{AnyRef, AnyValue, MAX_ARGS, Raw, Reply, Room, Scratch, Slot, SlotState, Slots};
use crate::send::invocation::{Frame, Invocation, Sender};
use crate::sync::outlive;
use crate::{Object, Param, Passing, Sel, SendError};

/// Arguments that are being gathered. Those past the twelfth are counted and dropped.
pub(crate) struct Arguments<'a> {
    /// An owned slot points nowhere until [`Self::slots`], because its room may move before then.
    slots: Slots,
    /// One for each owned slot, in order.
    rooms: ArrayVec<Room, MAX_ARGS>,
    surplus: usize,
    borrows: PhantomData<&'a AnyValue>,
}

impl Default for Arguments<'_> {
    #[inline]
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
        self.surplus += usize::from(!has_space);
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
    pub fn push_clone(&mut self, value: AnyRef<'_>, lendable: bool) -> bool {
        let ty = value.ty();
        let Some(clone) = ty.clone_fn() else { return false };
        if self.has_space() {
            self.rooms.push(Room::new(ty));
            // SAFETY: `clone` was made for `ty`. If it panics, the room is last and has no slot.
            // The slot is pointed at its room before it is used or dropped.
            unsafe {
                clone(value.raw(), self.rooms[self.rooms.len() - 1].as_ptr());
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
        let pointee = owner.map(|owner| owner.borrow().view(param.ty()).map(AnyRef::raw));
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
        let mut rooms = self.rooms.iter();
        for index in 0..self.slots.len() {
            let is_owned = self.slots.get(index).is_some_and(|slot| slot.passing == Passing::Owned);
            if let Some(room) = is_owned.then(|| rooms.next()).flatten() {
                // SAFETY: the room is the slot's own, and cannot move while the result is borrowed.
                unsafe { self.slots.repoint(index, room.raw(), SlotState::Set) };
            }
        }
        &mut self.slots
    }

    /// Has `run` deliver an invocation that takes any `Send + Sync` result, and returns that.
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
        if let Err(error) = run(invocation) {
            return Err(invocation.abandon(error));
        }
        Ok(invocation.finish())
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
            match self.slots().value(index) {
                _ if slot.state == SlotState::Moved => return Err(self.unset(index)),
                Some(value) if slot.passing == Passing::Owned => {
                    if !arguments.push_clone(value, slot.lendable) {
                        return Err(self.not_clone(slot.ty));
                    }
                }
                // SAFETY: the borrow is out of reach until its copy has gone.
                _ => unsafe { arguments.slots.push(slot) },
            }
        }
        outlive(self.with_slots(arguments.slots(), body), arguments)
    }
}
