//! Invocations whose arguments are values made for the occasion: clones, or a caller's `Value`s.

use arrayvec::ArrayVec;

use super::reply::{Reply, Scratch};
use super::{Frame, Invocation, Sender, bind};
use crate::types::any_value::{AnyValue, Room};
use crate::types::slot::{MAX_ARGS, Raw, Slot, SlotState, Slots};
use crate::{Object, Param, Passing, Sel, SendError, Type};

enum Argument {
    Owned(AnyValue),
    Lendable(AnyValue),
    Borrowed(Slot),
}

/// Arguments that are being gathered. Those past the twelfth are counted and dropped.
#[derive(Default)]
pub(crate) struct Arguments<'a> {
    list: ArrayVec<Argument, MAX_ARGS>,
    surplus: u32,
    borrows: std::marker::PhantomData<&'a AnyValue>,
}

impl<'a> Arguments<'a> {
    #[inline]
    fn push(&mut self, argument: Argument) {
        if self.list.try_push(argument).is_err() {
            self.surplus = self.surplus.saturating_add(1);
        }
    }

    /// Adds a value that can fill an owned or a borrowed parameter.
    #[inline]
    pub fn push_value(&mut self, value: AnyValue) {
        self.push(Argument::Lendable(value));
    }

    /// Adds a `&T` or `Option<&T>` that borrows from `owner`. Returns false if that cannot lend one.
    #[inline]
    pub fn push_borrow(&mut self, param: Param, owner: Option<&'a AnyValue>) -> bool {
        // SAFETY: the owner holds its type, and stays borrowed while the arguments live.
        let pointee = owner.map(|owner| unsafe { owner.ty().view(owner.raw(), param.ty()) });
        let fits = matches!(
            (param.passing(), pointee),
            (Passing::Shared, Some(Some(_))) | (Passing::Optional, Some(Some(_)) | None)
        );
        if fits {
            self.push(Argument::Borrowed(Slot::new(param, pointee.flatten())));
        }
        fits
    }

    /// Adds a value that is passed as `T`.
    #[inline]
    pub fn push_owned(&mut self, value: AnyValue) {
        self.push(Argument::Owned(value));
    }

    #[inline]
    fn with_slots<R>(&mut self, body: impl FnOnce(&mut Slots) -> R) -> R {
        let mut rooms = ArrayVec::<Room, MAX_ARGS>::new();
        let mut pending = ArrayVec::<(Slot, bool), MAX_ARGS>::new();
        for argument in self.list.drain(..) {
            let lendable = matches!(argument, Argument::Lendable(_));
            pending.push(match argument {
                Argument::Borrowed(slot) => (slot, false),
                Argument::Owned(value) | Argument::Lendable(value) => {
                    let slot = Slot::lendable(value.ty(), Raw::DANGLING);
                    rooms.push(value.into_room());
                    (Slot { lendable, ..slot }, true)
                }
            });
        }
        // Only now have the rooms stopped moving.
        let mut next_room = rooms.iter();
        let mut slots = Slots::new();
        for (mut slot, has_room) in pending {
            if let Some(room) = has_room.then(|| next_room.next()).flatten() {
                slot.pointee = room.raw();
            }
            // SAFETY: the rooms and the borrows outlive the slots, which alone own the values.
            unsafe { slots.push(slot) };
        }
        body(&mut slots)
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
        self.with_slots(|slots| {
            let mut scratch = Scratch::new();
            // SAFETY: the scratch outlives the frame.
            let reply = unsafe { Reply::open(&mut scratch, true) };
            let mut frame = Frame::new(target, selector, slots, reply, sender);
            let invocation = frame.invocation();
            invocation.0.surplus = surplus;
            run(invocation)?;
            Ok(invocation.0.reply.take())
        })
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
            arguments.push(match (slot.passing, slot.lendable) {
                (Passing::Owned, true) => Argument::Lendable(self.clone_arg(index)?),
                (Passing::Owned, false) => Argument::Owned(self.clone_arg(index)?),
                // The invocation's own slot is out of reach until this one is gone.
                _ => Argument::Borrowed(*slot),
            });
        }
        arguments.with_slots(|slots| self.with_slots(slots, body))
    }

    fn clone_arg(&self, index: usize) -> Result<AnyValue, SendError> {
        let slot = self.slot(index)?;
        if slot.state != SlotState::Set {
            return Err(self.unset(index));
        }
        // SAFETY: a set slot points to its type.
        let clone = unsafe { AnyValue::cloned(slot.ty, slot.pointee) };
        clone.ok_or_else(|| self.missing_trait(slot.ty, "Clone", "copying an argument"))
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
