//! Message forwarding: a target, then a signature, then an invocation, then giving up.

use std::ptr;

use super::deliver::Offer;
use super::forwarders::{Forwarder, Forwarders};
use super::site::TypedSite;
use crate::sync::Frames;
use crate::types::abi::Mut;
use crate::{Id, Invocation, Object, Sel, SendError, Signature, try_msg_send};

impl Invocation {
    /// Follows forwarding targets in a loop, so that a long line of them needs no stack.
    pub(super) fn forward(&mut self) -> Result<(), SendError> {
        let selector = self.selector();
        let mut scope = self.scope();
        scope.0.cursor = None;
        loop {
            let receiver = scope.target();
            if !receiver.is_placed() {
                return Err(SendError::Unplaced { selector });
            }
            let forwarders = receiver.isa().forwarders();
            let Some(next) = forwarding_target(receiver, selector, forwarders)? else {
                return scope.forward_whole(forwarders);
            };
            scope.move_to(next);
            scope.0.is_super_send = false;
            scope.count_hop()?;
            let class = scope.target().isa();
            if scope.offer(class, None)? == Offer::Taken {
                return Ok(());
            }
        }
    }

    #[inline]
    fn forward_whole(&mut self, forwarders: Forwarders) -> Result<(), SendError> {
        let selector = self.selector();
        // The message carries its signature, so `forwardInvocation:` alone needs no other.
        let is_wanted = if forwarders.is_own(Forwarder::MethodSignature)
            || !forwarders.is_own(Forwarder::ForwardInvocation)
        {
            forwarders.has(Forwarder::MethodSignature) && has_signature(self.target(), selector)?
        } else {
            true
        };
        if !is_wanted || !forwarders.has(Forwarder::ForwardInvocation) {
            return Err(unrecognized(self.target(), selector));
        }
        static FORWARD: TypedSite<(Mut<Invocation>,), Result<(), SendError>> =
            TypedSite::new("forwardInvocation:");
        self.with_receiver(|receiver, invocation| FORWARD.try_call(receiver, (invocation,)))
    }
}

#[inline]
fn forwarding_target(
    receiver: &Object,
    selector: Sel,
    forwarders: Forwarders,
) -> Result<Option<Id<Object>>, SendError> {
    if !forwarders.is_worth_sending(Forwarder::ForwardingTarget) {
        return Ok(None);
    }
    let target =
        try_msg_send![receiver, forwardingTargetForSelector: selector => Option<Id<Object>>]?;
    Ok(target.filter(|target| !target.is_same_object(receiver)))
}

fn has_signature(receiver: &Object, selector: Sel) -> Result<bool, SendError> {
    let signature =
        try_msg_send![receiver, methodSignatureForSelector: selector => Option<Signature>];
    Ok(signature?.is_some())
}

thread_local! {
    /// The objects that the runtime is telling of a miss, which it will report itself.
    static GIVING_UP: Frames<*const Object> = const { Frames::new() };
}

/// Sends `doesNotRecognizeSelector:`, and makes the error that follows whatever that does.
pub(crate) fn unrecognized(receiver: &Object, selector: Sel) -> SendError {
    if !receiver.is_placed() {
        return SendError::Unplaced { selector };
    }
    if (receiver.isa().forwarders()).is_worth_sending(Forwarder::DoesNotRecognize) {
        let tell = || try_msg_send![receiver, doesNotRecognizeSelector: selector];
        if let Err(error) = GIVING_UP.with(|frames| frames.push(ptr::from_ref(receiver), tell)) {
            return error;
        }
    }
    SendError::unrecognized(receiver, selector)
}

/// The root's `doesNotRecognizeSelector:`. It panics only when user code sent it, because the
/// runtime must be able to fail a send without unwinding.
pub(crate) fn give_up(receiver: &Object, selector: Sel) {
    if !GIVING_UP.with(|frames| frames.contains(&ptr::from_ref(receiver))) {
        SendError::unrecognized(receiver, selector).raise();
    }
}
