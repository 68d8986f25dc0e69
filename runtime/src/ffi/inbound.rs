//! Making an invocation of a call from C.

#![allow(unsafe_code)]

use std::iter;

use super::crossing::Refusal;
use super::failure;
use super::lookup::CRoute;
use super::prototype::Prototype;
use super::transfer::Temporary;
use crate::by_name::convert::CONVERTER;
use crate::class::state;
use crate::raw::{MAX_ARGS, Message, Sender, Slot, Slots, Wanted};
use crate::send::receiver::Start;
use crate::{Class, Invocation, Method, Object, Sel, SendError};

/// The root's methods that answer `NO` or nil for a null argument, as `NSObject`'s do.
const ANSWER_NULL: [&str; 7] = [
    "isEqual:",
    "isKindOfClass:",
    "isMemberOfClass:",
    "respondsToSelector:",
    "forwardingTargetForSelector:",
    "resolveInstanceMethod:",
    "resolveClassMethod:",
];

/// What becomes of a call's invocation.
#[derive(Clone, Copy)]
pub(super) enum Delivery<'a> {
    Send(Start<'a>),
    /// It goes straight to `forwardInvocation:`, since the other forwarders have been asked.
    ForwardInvocation,
    /// It fails, because a thunk has found an argument that its method cannot take.
    Refuse,
}

impl Delivery<'_> {
    /// An ordinary send, or one to `super` that starts in this class.
    pub fn look_up(superclass: Option<Class>) -> Self {
        Self::Send(superclass.map_or(Start::OwnClass, |class| Start::Super(class.data())))
    }
}

/// A call from C, whose types are known. A failure goes to the error handler, and leaves the result
/// untouched.
pub(super) struct Call<'a> {
    pub receiver: &'a Object,
    pub selector: Sel,
    /// Whether forwarding is known to take the message to a method in C.
    pub leads_to_c: bool,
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
        Self { receiver, selector, leads_to_c: false, prototype, args, out }
    }

    pub fn deliver(self, delivery: Delivery<'_>) {
        self.run(delivery).unwrap_or_else(failure::report);
    }

    fn run(&self, delivery: Delivery<'_>) -> Result<(), SendError> {
        let Prototype { params, result, signature, .. } = self.prototype;
        // An encoding cannot tell `u64` from `usize`, or nil from `None`, so without Rust types the
        // arguments convert to fit the method.
        let converts = signature.params().is_none();
        let mut temporaries = [Temporary::EMPTY; MAX_ARGS];
        let mut slots = Slots::new();
        let mut is_null = [false; MAX_ARGS];
        let mut args = iter::zip(params, self.args).zip(&mut temporaries).enumerate();
        let received = args.try_for_each(|(index, ((param, &value), temporary))| {
            // SAFETY: see `new`; the temporaries outlive the slots.
            unsafe {
                let slot = match param.receive(value, temporary) {
                    // The message may yet end in a C function, which takes any null.
                    Err(Refusal::Null(_)) if !matches!(delivery, Delivery::Refuse) => {
                        is_null[index] = true;
                        param.null_slot(value)
                    }
                    received => received.map_err(|why| (index, why))?,
                };
                slots.push(slot.with_converter(converts.then_some(&CONVERTER)));
            }
            Ok(())
        });

        // A method in C may return a null that the result's Rust type cannot hold. The reply then
        // takes any type, so that the null reaches the caller.
        let may_be_null = result.lacks_null() && (converts || self.ends_in_c(delivery));
        let wanted = if may_be_null { Wanted::Any } else { Wanted::Exactly(result.param.ty()) };
        let send = |own: &mut Invocation| {
            let outcome = match (received, delivery) {
                (Err((index, why)), _) => return self.refuse_argument(own, index, why),
                (Ok(()), Delivery::Send(start)) => own.set_out(start, None),
                (Ok(()), Delivery::ForwardInvocation) => own.hand_to_forwarder(),
                // The argument that the thunk refused now fits: its class has adopted a protocol.
                (Ok(()), Delivery::Refuse) => own.set_out(Start::OwnClass, None),
            };
            match outcome {
                Err(SendError::ArgumentType { index, expected, found, .. })
                    if is_null.get(index) == Some(&true)
                        && found.ty() == params[index].null_type() =>
                {
                    self.refuse_argument(own, index, Refusal::Null(expected))
                }
                outcome => outcome,
            }
        };
        let sender = Sender::here(false);
        let message = Message { target: self.receiver, selector: self.selector, sender };
        message.invoke_erased(&mut slots, wanted, |invocation| {
            invocation.conclude(send)?;
            invocation.drop_args();
            let Some(value) = invocation.reply().get() else { return Ok(()) };
            // SAFETY: the value outlives the slot, which is only read.
            let given = unsafe { result.give(&Slot::lendable(value.ty(), value.raw()), self.out) };
            given.map_err(|why| why.of_result(invocation))
        })
    }

    fn ends_in_c(&self, delivery: Delivery<'_>) -> bool {
        let class = match delivery {
            Delivery::Send(Start::OwnClass) => self.receiver.isa(),
            Delivery::Send(Start::Super(class)) => class,
            _ => return false,
        };
        self.leads_to_c || CRoute::of(class, self.selector).is_ok_and(|found| found.is_foreign)
    }

    /// Whether the message is one of [`ANSWER_NULL`], or swizzling has moved the body of one to it.
    fn answers_null(&self) -> bool {
        let (class, state) = (self.receiver.isa(), state::lock());
        let found = self.receiver.is_placed().then(|| state.find(class, self.selector)).flatten();
        let body = found.and_then(|found| Method::with_body(&state, class, found.imp));
        let mut names = iter::once(self.selector).chain(body.map(|body| body.selector()));
        names.any(|selector| ANSWER_NULL.contains(&selector.name()))
    }

    #[cold]
    fn refuse_argument(
        &self,
        invocation: &mut Invocation,
        index: usize,
        why: Refusal,
    ) -> Result<(), SendError> {
        invocation.set_selector(self.selector);
        match why {
            Refusal::Null(_) if self.answers_null() => invocation.set_default_result(),
            why => Err(why.of_argument(invocation, index)),
        }
    }
}

/// Runs `body` on an invocation of a message from C whose arguments cannot be read.
pub(super) fn without_arguments(
    receiver: &Object,
    selector: Sel,
    body: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
) -> Result<(), SendError> {
    let message = Message { target: receiver, selector, sender: Sender::here(false) };
    message.invoke_erased(&mut Slots::new(), Wanted::Any, body)
}

/// Fails a message whose arguments cannot be read. Guards get their turn before the error handler.
#[cold]
pub(super) fn fail_early(receiver: &Object, selector: Sel, error: SendError) {
    without_arguments(receiver, selector, |invocation| invocation.conclude(|_| Err(error)))
        .unwrap_or_else(failure::report);
}
