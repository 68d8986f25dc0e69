//! Message forwarding: a target, then a signature, then an invocation, then giving up.

use std::ptr;

use super::deliver::Offer;
use super::key::Key;
use super::resolve;
use super::site::TypedSite;
use crate::class::cache::forwarders::{Forwarder, Forwarders};
use crate::sync::Frames;
use crate::types::abi::{Mut, Own};
use crate::{Id, Invocation, Object, Sel, SendError, Signature, try_msg_send};

impl Invocation {
    #[inline(never)]
    pub(super) fn forward(&mut self) -> Result<(), SendError> {
        let target = forwarding_target(self.target(), self.selector())?;
        self.forward_to(target, None)
    }

    /// Goes on from what `forwardingTargetForSelector:` said. With the sender's `key`, a target's
    /// code is cached for the next send.
    #[inline(always)]
    pub(super) fn forward_to(
        &mut self,
        target: Option<Id<Object>>,
        key: Option<&Key>,
    ) -> Result<(), SendError> {
        match target {
            Some(target) => self.follow_targets(target, key),
            None => self.forward_whole(),
        }
    }

    /// A loop, so that a long line of targets needs no stack.
    #[inline(never)]
    fn follow_targets(&mut self, first: Id<Object>, key: Option<&Key>) -> Result<(), SendError> {
        let mut scope = self.scope();
        scope.0.is_super_send = false;
        scope.move_to(first);
        // A hook on the target comes back here, further down the stack.
        scope.count_nested_hop()?;
        loop {
            let class = scope.target().isa();
            if scope.offer(class, key)? == Offer::Taken {
                return Ok(());
            }
            let Some(next) = forwarding_target(scope.target(), scope.selector())? else {
                return scope.forward_whole();
            };
            scope.move_to(next);
            scope.count_hop()?;
        }
    }

    /// The target is placed: it has been asked for a forwarding target.
    #[inline(always)]
    fn forward_whole(&mut self) -> Result<(), SendError> {
        let (selector, forwarders) = (self.selector(), self.target().isa().forwarders());
        // The message carries its signature, so `forwardInvocation:` alone needs no other.
        let is_wanted = if forwarders.is_own(Forwarder::MethodSignature)
            || !forwarders.is_own(Forwarder::ForwardInvocation)
        {
            is_worth_asking_signature(self.target(), forwarders)
                && has_signature(self.target(), selector)?
        } else {
            true
        };
        if !is_wanted || !forwarders.has(Forwarder::ForwardInvocation) {
            return Err(unrecognized(self.target(), selector));
        }
        self.hand_to_forwarder()
    }

    /// Sends `forwardInvocation:`, which the target has.
    #[inline(always)]
    pub(crate) fn hand_to_forwarder(&mut self) -> Result<(), SendError> {
        static FORWARD: TypedSite<(Mut<Invocation>,), Result<(), SendError>> =
            TypedSite::new("forwardInvocation:");
        let mut scope = self.scope();
        scope.0.cursor = None;
        scope.with_receiver(|receiver, invocation| FORWARD.try_call(receiver, (invocation,)))
    }
}

static TARGET: TypedSite<(Own<Sel>,), Option<Id<Object>>> =
    TypedSite::new("forwardingTargetForSelector:");

pub(crate) fn forwarding_target(
    receiver: &Object,
    selector: Sel,
) -> Result<Option<Id<Object>>, SendError> {
    if !receiver.is_placed() {
        return Err(SendError::Unplaced { selector });
    }
    if !receiver.isa().forwarders().is_worth_sending(Forwarder::ForwardingTarget) {
        return Ok(None);
    }
    Ok(other_than(receiver, TARGET.try_send(receiver, (selector,))?))
}

/// The forwarding target, if the class has no such method or its code is cached.
#[inline(always)]
pub(super) fn cached_forwarding_target(
    receiver: &Object,
    selector: Sel,
    forwarders: Forwarders,
) -> Option<Option<Id<Object>>> {
    match forwarders.is_own(Forwarder::ForwardingTarget) {
        true => Some(other_than(receiver, TARGET.send_if_cached(receiver, (selector,))?)),
        false => Some(None),
    }
}

#[inline(always)]
fn other_than(receiver: &Object, target: Option<Id<Object>>) -> Option<Id<Object>> {
    target.filter(|target| !target.is_same_object(receiver))
}

/// With `Object`'s own `methodSignatureForSelector:` and `forwardInvocation:` the send fails either
/// way, and only a resolver or the log can tell that they were asked.
fn is_worth_asking_signature(receiver: &Object, forwarders: Forwarders) -> bool {
    forwarders.is_worth_sending(Forwarder::MethodSignature)
        || (forwarders.has(Forwarder::MethodSignature) && resolve::has_resolver(receiver.isa()))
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
#[track_caller]
pub(crate) fn give_up(receiver: &Object, selector: Sel) {
    if !GIVING_UP.with(|frames| frames.contains(&ptr::from_ref(receiver))) {
        SendError::unrecognized(receiver, selector).raise();
    }
}
