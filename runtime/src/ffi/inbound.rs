//! Making an invocation of a call from C.

use std::{array, iter};

use super::crossing::Spill;
use super::failure::{self, Place};
use super::prototype::Prototype;
use crate::dispatch::invocation::reply::{Reply, Scratch};
use crate::dispatch::invocation::{Frame, Sender};
use crate::types::any_value::{AnyValue, Room};
use crate::types::slot::{MAX_ARGS, Slot, Slots};
use crate::{Invocation, Object, Sel, SendError};

/// A call from C, whose types are known.
pub(super) struct Call<'a> {
    pub prototype: &'static Prototype,
    pub receiver: &'a Object,
    pub selector: Sel,
    /// Points to each argument after the selector.
    pub args: &'a [*mut ()],
    pub out: *mut (),
}

impl Call<'_> {
    /// Checks the arguments, and has `send` take them to their end. A failure goes to the error
    /// handler, and leaves the result untouched.
    ///
    /// # Safety
    ///
    /// The arguments are writable values of the prototype's C types, and `out` is room for its
    /// result and for a word. `send` concludes the invocation.
    pub unsafe fn run(&self, send: impl FnOnce(&mut Invocation) -> Result<(), SendError>) {
        let Prototype { params, result, signature, .. } = self.prototype;
        // An encoding cannot tell `u64` from `usize`, or nil from `None`, so the method decides.
        let converts = signature.params().is_none();
        let mut spills: [Spill; MAX_ARGS] = array::from_fn(|_| Spill::default());
        let mut slots = Slots::new();
        let mut args = iter::zip(params, self.args).zip(&mut spills).enumerate();
        let received = args.try_for_each(|(index, ((param, &value), spill))| {
            // SAFETY: the caller's promise; the spills outlive the slots.
            unsafe {
                let slot = param.receive(value, spill).map_err(|why| (index, why))?;
                slots.push(Slot { converts, ..slot });
            }
            Ok(())
        });

        let (ty, mut scratch) = (result.param.ty(), Scratch::new());
        let room = Room::new(ty);
        // SAFETY: both outlive the frame.
        let reply = unsafe {
            match result.is_any_object() {
                true => Reply::open(&mut scratch, false),
                false => Reply::exact(ty, room.as_ptr()),
            }
        };
        let sender = Sender::here(false);
        let mut frame = Frame::new(self.receiver, self.selector, &mut slots, reply, sender);
        let invocation = frame.invocation();
        let outcome = match received {
            Ok(()) => send(invocation),
            Err((index, why)) => {
                invocation.conclude(|own| Err(failure::refused(own, Place::Argument(index), &why)))
            }
        };
        let outcome = outcome.and_then(|()| {
            let value = match result.is_any_object() {
                true => invocation.0.reply.take(),
                // SAFETY: a send that succeeds has left its result there.
                false => Some(unsafe { AnyValue::read(ty, room.as_ptr()) }),
            };
            value.map_or(Ok(()), |value| {
                // SAFETY: the value outlives the slot, which is only read.
                let given =
                    unsafe { result.give(&Slot::lendable(value.ty(), value.raw()), self.out) };
                given.map_err(|why| failure::refused(invocation, Place::Result, &why))
            })
        });
        // The handler may never return.
        drop(frame);
        drop(slots);
        outcome.unwrap_or_else(failure::report);
    }
}

/// Fails a message whose arguments cannot be read. Guards see it with none.
#[cold]
pub(super) fn fail_unread(receiver: &Object, selector: Sel, error: SendError) {
    let outcome = {
        let (mut slots, mut scratch) = (Slots::new(), Scratch::new());
        // SAFETY: the scratch outlives the frame.
        let reply = unsafe { Reply::open(&mut scratch, false) };
        let mut frame = Frame::new(receiver, selector, &mut slots, reply, Sender::here(false));
        frame.invocation().conclude(|_| Err(error))
    };
    outcome.unwrap_or_else(failure::report);
}
