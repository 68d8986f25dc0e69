//! Making an invocation of a call from C.

#![allow(unsafe_code)]

use std::iter;

use super::failure::{self, Place};
use super::prototype::Prototype;
use super::transfer::Spill;
use crate::dispatch::invocation::reply::{Reply, Scratch};
use crate::dispatch::invocation::{Frame, Sender};
use crate::dispatch::receiver::Start;
use crate::types::abi::Code;
use crate::types::any_value::Room;
use crate::types::slot::{MAX_ARGS, Slot};
use crate::types::slots::Slots;
use crate::{Invocation, Object, Sel, SendError};

/// A call from C, whose types are known. If it fails, it goes to the error handler and leaves the
/// result untouched.
pub(super) struct Call<'a> {
    pub receiver: &'a Object,
    pub selector: Sel,
    prototype: &'static Prototype,
    args: &'a [*mut ()],
    out: *mut (),
}

impl<'a> Call<'a> {
    /// # Safety
    ///
    /// `args` point to writable values of the prototype's C types, and `out` to room for its
    /// result. They, and what they point to, last for `'a`.
    pub unsafe fn new(
        prototype: &'static Prototype,
        receiver: &'a Object,
        selector: Sel,
        args: &'a [*mut ()],
        out: *mut (),
    ) -> Self {
        Self { receiver, selector, prototype, args, out }
    }

    /// A C function that hands `body` each call that is not to nil.
    pub fn stub(
        prototype: &'static Prototype,
        body: impl Fn(Call<'_>) + Sync + 'static,
    ) -> Result<Code, SendError> {
        // SAFETY: these are the values of the prototype's interface, which C lends for the call.
        prototype.interface.closure(move |args, out| unsafe {
            let Some(receiver) = args[0].cast::<Option<&Object>>().read() else { return };
            match args[1].cast::<Option<Sel>>().read() {
                Some(selector) => body(Call::new(prototype, receiver, selector, &args[2..], out)),
                None => failure::report(failure::NULL_SELECTOR),
            }
        })
    }

    pub fn send(self, start: Start<'_>) {
        self.run(Some(start)).unwrap_or_else(failure::report);
    }

    /// Sends `forwardInvocation:`, which the receiver has.
    pub fn hand_to_forwarder(self) {
        self.run(None).unwrap_or_else(failure::report);
    }

    fn run(&self, start: Option<Start<'_>>) -> Result<(), SendError> {
        let Prototype { params, result, signature, .. } = self.prototype;
        // An encoding cannot tell `u64` from `usize`, or nil from `None`, so the method decides.
        let converts = signature.params().is_none();
        let mut spills = [Spill::EMPTY; MAX_ARGS];
        let mut slots = Slots::new();
        let mut args = iter::zip(params, self.args).zip(&mut spills).enumerate();
        let received = args.try_for_each(|(index, ((param, &value), spill))| {
            // SAFETY: see `new`; the spills outlive the slots.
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
        match (received, start) {
            (Ok(()), Some(start)) => invocation.send(start, None)?,
            (Ok(()), None) => invocation.conclude(Invocation::hand_to_forwarder)?,
            (Err((index, why)), _) => invocation
                .conclude(|own| Err(failure::refused(own, Place::Argument(index), &why)))?,
        }

        let Some(value) = &invocation.finish() else { return Ok(()) };
        // SAFETY: the value outlives the slot, which is only read.
        let given = unsafe { result.give(&Slot::lendable(value.ty(), value.raw()), self.out) };
        given.map_err(|why| {
            // A send that succeeds is left with the selector that its forwarder gave it.
            invocation.set_selector(self.selector);
            failure::refused(invocation, Place::Result, &why)
        })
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
