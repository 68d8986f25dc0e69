//! Forwarding a message from C whose types nothing declares.
//!
//! C's arguments cannot be read until their types are known. So the forwarding targets are
//! followed first, to a method or to a `methodSignatureForSelector:`. The code that the entry point
//! then jumps to goes on from there, and no forwarder is asked twice.

use std::cell::Cell;
use std::mem::{self, ManuallyDrop};
use std::ptr;

use super::failure::Unread;
use super::lookup::Found;
use super::prototype::Prototype;
use super::stub::{self, Errand};
use crate::class::cache::forwarders::Forwarder;
use crate::raw::Code;
use crate::send::error::Hop;
use crate::send::forward::{forwarding_target, unrecognized};
use crate::{Class, Id, Object, Sel, SendError, Signature, try_msg_send};

const MAX_HOPS: usize = 65_536;
const LISTED_HOPS: usize = 8;

/// Where a message goes on.
pub(super) struct Stop {
    /// Absent if it is the receiver.
    target: Option<Id<Object>>,
    pub step: Step,
    /// Whether the search found a method in C, here or further on.
    pub leads_to_c: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// The lookup, from this class if the send is to `super`.
    LookUp(Option<Class>),
    ForwardInvocation,
}

impl Stop {
    fn look_up(target: Option<Id<Object>>, superclass: Option<Class>) -> Self {
        Self { target, step: Step::LookUp(superclass), leads_to_c: false }
    }

    #[inline]
    pub fn target<'a>(&'a self, receiver: &'a Object) -> &'a Object {
        self.target.as_deref().unwrap_or(receiver)
    }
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

/// Finds the types of a message for which the lookup has `found` none, and code that takes them.
pub(super) fn search(
    receiver: &Object,
    selector: Sel,
    superclass: Option<Class>,
    mut found: &Found,
) -> Result<Code, Unread> {
    let mut here = Stop::look_up(None, superclass);
    // Hooks must see the message, so it goes on from the first of them.
    let mut hooked = None;
    let mut last_hops = Vec::new();
    for hops_left in (0..MAX_HOPS).rev() {
        let target = here.target(receiver);
        if found.prototype.is_none()
            && found.forwards
            && let Some(next) = forwarding_target(target, selector)?
        {
            let class = next.isa();
            let left = mem::replace(&mut here, Stop::look_up(Some(next), None));
            if found.is_claimed {
                hooked.get_or_insert(left);
            }
            if hops_left < LISTED_HOPS {
                last_hops.push(Hop { class: class.visible(), selector });
            }
            found = Found::of(class, selector)?;
            continue;
        }

        let prototype = found.prototype.map_or_else(|| ask_signature(target, selector), Ok)?;
        if hooked.is_none() && !found.is_claimed {
            if !target.isa().forwarders().has(Forwarder::ForwardInvocation) {
                return Err(Unread::new(unrecognized(target, selector), &prototype.signature));
            }
            here.step = Step::ForwardInvocation;
        }
        let code = match (found.relay, superclass) {
            (Some(relay), None) => relay.resume,
            _ => stub::code(prototype, &Errand::Resume(superclass))?,
        };
        // The stop that is not needed goes first, since dropping it may send messages.
        let stop = Stop { leads_to_c: found.is_foreign, ..hooked.unwrap_or(here) };
        replace_pending(Some(Pending { message: (ptr::from_ref(receiver), selector), stop }));
        return Ok(code);
    }
    Err(SendError::ForwardingCycle { hops: last_hops }.into())
}

fn ask_signature(target: &Object, selector: Sel) -> Result<&'static Prototype, Unread> {
    let signature = match target.isa().forwarders().has(Forwarder::MethodSignature) {
        true => try_msg_send![target, methodSignatureForSelector: selector => Option<Signature>]?,
        false => None,
    };
    let signature = signature.ok_or_else(|| unrecognized(target, selector))?;
    Prototype::of_message(&signature, target.isa().visible(), selector)
}

/// Where the [`search`] that this thread made for the message ended.
///
/// A caller of `objrt_msg_lookup` can send other messages in between. This one then starts afresh.
pub(super) fn resume(receiver: &Object, selector: Sel, superclass: Option<Class>) -> Stop {
    let message = (ptr::from_ref(receiver), selector);
    let pending = replace_pending(None).filter(|pending| pending.message == message);
    pending.map_or(Stop::look_up(None, superclass), |pending| pending.stop)
}
