//! Forwarding a message from C whose types nothing declares.
//!
//! C's arguments cannot be read until their types are known. So the forwarding targets are
//! followed first, to a method or to a `methodSignatureForSelector:`. The stub that the entry point
//! then jumps to goes on from there, and no forwarder is asked twice.

use std::cell::Cell;
use std::collections::VecDeque;
use std::mem::ManuallyDrop;
use std::ptr;

use super::lookup::Found;
use super::prototype::Prototype;
use super::stub::{self, Errand};
use crate::class::cache::forwarders::Forwarder;
use crate::class::cache::route::Answer;
use crate::class::data::ClassData;
use crate::dispatch::error::Hop;
use crate::dispatch::forward::{forwarding_target, unrecognized};
use crate::types::abi::Code;
use crate::{
    Class, ClassType, Id, Imp, Invocation, Object, Sel, SendError, Signature, try_msg_send,
};

const MAX_HOPS: usize = 65_536;
const LISTED_HOPS: usize = 8;

/// Where a message goes on.
struct Stop {
    target: Id<Object>,
    /// Where its lookup starts, or `None` to go straight to `forwardInvocation:`.
    class: Option<Class>,
}

struct Pending {
    message: (*const Object, Sel),
    stop: Stop,
}

thread_local! {
    // Without a destructor, so that messages can be sent while the thread exits.
    static PENDING: Cell<ManuallyDrop<Option<Pending>>> =
        const { Cell::new(ManuallyDrop::new(None)) };
}

fn replace_pending(new: Option<Pending>) -> Option<Pending> {
    ManuallyDrop::into_inner(PENDING.replace(ManuallyDrop::new(new)))
}

/// Finds the types of a message for which `class` has `found` none, and a stub that takes them.
pub(super) fn search(
    receiver: &Object,
    selector: Sel,
    class: &'static ClassData,
    mut found: Found,
) -> Result<Code, SendError> {
    let errand = Errand::Resume(Class::new(class));
    let (mut target, mut class) = (receiver.retain(), class);
    // Hooks must see the message, so it goes on from the first of them.
    let mut first_stop = None;
    let mut hops = VecDeque::new();
    for _ in 0..MAX_HOPS {
        let forwards = match &found.answer {
            Answer::Forward => true,
            Answer::Chain(chain) => chain.imp == Imp::forward(),
            Answer::Function(_) => false,
        };
        if found.prototype.is_some() || !matches!(found.answer, Answer::Forward) {
            let class = Some(Class::new(class));
            first_stop.get_or_insert_with(|| Stop { target: target.clone(), class });
        }
        let next = match found.prototype.is_none() && forwards {
            true => forwarding_target(&target, selector)?,
            false => None,
        };
        let Some(next) = next else {
            let prototype = found.prototype.map_or_else(|| ask_signature(&target, selector), Ok)?;
            let has_forwarder = target.isa().forwarders().has(Forwarder::ForwardInvocation);
            if first_stop.is_none() && !has_forwarder {
                return Err(unrecognized(&target, selector));
            }
            let code = stub::code(prototype, &errand)?;
            let stop = first_stop.unwrap_or(Stop { target, class: None });
            replace_pending(Some(Pending { message: (ptr::from_ref(receiver), selector), stop }));
            return Ok(code);
        };
        (class, target) = (next.isa(), next);
        found = Found::look_up(class, selector)?;
        hops.push_back(Hop { class: class.visible(), selector });
        hops.drain(..hops.len().saturating_sub(LISTED_HOPS));
    }
    Err(SendError::ForwardingCycle { hops: hops.into() })
}

fn ask_signature(target: &Object, selector: Sel) -> Result<&'static Prototype, SendError> {
    let signature = match target.isa().forwarders().has(Forwarder::MethodSignature) {
        true => try_msg_send![target, methodSignatureForSelector: selector => Option<Signature>]?,
        false => None,
    };
    let signature = signature.ok_or_else(|| unrecognized(target, selector))?;
    Prototype::of(&signature).map_err(|unfit| unfit.refuse(target.isa().visible(), selector))
}

/// The rest of the send that [`search`] began on this thread.
///
/// A caller of `objrt_msg_lookup` can send other messages in between. This one then starts afresh.
pub(super) fn resume(
    receiver: &Object,
    selector: Sel,
    class: Class,
) -> impl FnOnce(&mut Invocation) -> Result<(), SendError> {
    let message = (ptr::from_ref(receiver), selector);
    let pending = replace_pending(None).filter(|pending| pending.message == message);
    let start = stub::start(receiver, class);
    move |invocation| {
        let Some(Pending { stop: Stop { target, class }, .. }) = pending else {
            return invocation.send(start, None);
        };
        invocation.with_target(&target, |invocation| match class {
            Some(class) => invocation.send(stub::start(&target, class), None),
            None => invocation.conclude(Invocation::hand_to_forwarder),
        })
    }
}
