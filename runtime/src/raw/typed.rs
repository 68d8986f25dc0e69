//! Between an invocation and code that has a message's arguments and result as Rust values.

use std::any::TypeId;
use std::mem::{self, ManuallyDrop, MaybeUninit};

use super::{Args, Reply, Room, Scratch, ShapeOf, Slot, SlotState, Slots};
use crate::send::invocation::{Frame, Invocation, Sender};
use crate::{Object, Param, Passing, Sel, SendError};

/// A message, less its arguments.
#[derive(Clone, Copy)]
pub(crate) struct Envelope<'a> {
    pub target: &'a Object,
    pub selector: Sel,
    pub sender: Sender,
}

impl Envelope<'_> {
    /// Has `run` deliver an invocation of `values`. One that `discards` its result, which must then
    /// be `()`, takes any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn invoke<A: Args, R: 'static>(
        self,
        shape: ShapeOf<A, R>,
        discards: bool,
        values: A::Values<'_>,
        run: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
    ) -> Result<R, SendError> {
        let mut values = ManuallyDrop::new(values);
        let mut slots = Slots::new();
        // SAFETY: the slots take over the values, which outlive them.
        unsafe { A::lend(&raw mut *values, &shape.get().params, &mut slots) };
        let result = self.deliver(shape, discards, &mut slots, |invocation| {
            invocation.0.exact = Some(shape.get());
            run(invocation)
        })?;
        slots.give_up_all();
        Ok(result)
    }

    /// Like [`Self::invoke`], for a message whose arguments somebody has already had.
    pub fn invoke_spent<A: Args, R: 'static>(
        self,
        shape: ShapeOf<A, R>,
        run: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
    ) -> Result<R, SendError> {
        let (mut rooms, mut slots) = (Vec::new(), Slots::new());
        // SAFETY: the rooms outlive the slots, and are left alone.
        unsafe { push_spent(&shape.get().params, &mut rooms, &mut slots) };
        self.deliver(shape, false, &mut slots, run)
    }

    /// If this succeeds, the slots have nothing left to drop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deliver<A: Args, R: 'static>(
        self,
        shape: ShapeOf<A, R>,
        discards: bool,
        slots: &mut Slots,
        run: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
    ) -> Result<R, SendError> {
        let discards = TypeId::of::<R>() == TypeId::of::<()>() && discards;
        let mut result = MaybeUninit::<R>::uninit();
        let mut scratch = Scratch::new();
        // SAFETY: both outlive the frame, and the shape's result is `R`.
        let reply = unsafe {
            match discards {
                true => Reply::open(&mut scratch, false),
                false => Reply::exact(shape.get().result, result.as_mut_ptr().cast()),
            }
        };
        let mut frame = Frame::new(self.target, self.selector, slots, reply, self.sender);
        let invocation = frame.invocation();
        if let Err(error) = run(invocation) {
            return Err(invocation.abandon(error));
        }
        invocation.expect_result()?;
        // The rest goes while the result still has an owner, in case a drop panics.
        invocation.roll_back(0);
        if mem::needs_drop::<A::Values<'_>>() {
            invocation.exact_slots_mut().truncate(0);
        }
        if !discards {
            invocation.0.cycle = None;
            mem::forget(frame);
        }
        // SAFETY: `R` is `()`, or the reply held one there and has been forgotten.
        Ok(unsafe { result.assume_init() })
    }
}

/// Adds an unset slot for each parameter. A rescuer may set an owned one again, so that has a room.
///
/// # Safety
///
/// `rooms` outlives `slots`, and is not used again.
unsafe fn push_spent(params: &[Param], rooms: &mut Vec<Option<Room>>, slots: &mut Slots) {
    let room = |param: &Param| (param.passing() == Passing::Owned).then(|| Room::new(param.ty()));
    rooms.extend(params.iter().map(room));
    for (&param, room) in std::iter::zip(params, &*rooms) {
        let slot = Slot::new(param, room.as_ref().map(Room::raw));
        // SAFETY: the caller's promise.
        unsafe { slots.push(Slot { state: SlotState::Moved, ..slot }) };
    }
}

impl Invocation {
    #[inline]
    pub(crate) fn envelope(&self) -> Envelope<'_> {
        Envelope { target: self.target(), selector: self.selector(), sender: self.0.sender }
    }

    /// Has `body` take the arguments as a method of this shape would, and sets its result. It must
    /// not read them through the invocation, which may be lending one as `&mut`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn answer_with<A: Args, R: 'static>(
        &mut self,
        shape: ShapeOf<A, R>,
        body: impl FnOnce(&Self, A::Values<'_>) -> Result<R, SendError>,
    ) -> Result<(), SendError> {
        let mut adapted = None;
        let slots = self.bind(shape.get(), &mut adapted)?;
        // SAFETY: `bind` gives slots that fit.
        let result = body(self, unsafe { A::read(slots) })?;
        self.set_result(result)
    }
}
