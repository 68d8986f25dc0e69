//! Message forwarding: a target, then a signature, then an invocation, then giving up.

use std::ptr;

use super::deliver::Offer;
use super::failure::{Merge, Return};
use super::resolve;
use crate::class::cache::runtime_methods::{RuntimeMethod, RuntimeMethods};
use crate::raw::Key;
use crate::raw::TypedSite;
use crate::raw::{Mut, Own};
use crate::sync::{Entering, ThreadStack, outlive};
use crate::{Id, Invocation, Object, Sel, SendError, Signature, try_msg_send};

impl Invocation {
    #[inline(never)]
    pub(super) fn forward(&mut self) -> Result<(), SendError> {
        self.outside_hooks(|this| match forwarding_target(this.target(), this.selector())? {
            Some(target) => this.follow_targets(target, None),
            None => this.forward_whole(),
        })
    }

    /// Sends the message to `first`, and on along the line of forwarding targets. With the sender's
    /// `key`, a target's code is cached for the next send.
    #[inline(never)]
    pub(super) fn follow_targets(
        &mut self,
        first: Id<Object>,
        key: Option<&Key>,
    ) -> Result<(), SendError> {
        let takes = |this: &mut Self| Ok(this.offer(this.target().isa(), key)? == Offer::Taken);
        self.walk_targets(first, takes, Self::forward_whole)
    }

    /// Makes each forwarding target in turn the invocation's target, until one `takes` the message.
    /// If none does, `at_end` runs at the last. It is a loop, so that a long line needs no stack.
    #[inline(always)]
    pub(crate) fn walk_targets(
        &mut self,
        first: Id<Object>,
        mut takes: impl FnMut(&mut Self) -> Result<bool, SendError>,
        mut at_end: impl FnMut(&mut Self) -> Result<(), SendError>,
    ) -> Result<(), SendError> {
        let mut visit = |this: &mut Self| {
            this.count_target()?;
            if takes(this)? {
                return Ok(None);
            }
            match forwarding_target(this.target(), this.selector())? {
                None => at_end(this).map(|()| None),
                next => Ok(next),
            }
        };
        self.scoped(|this| {
            this.set_super_send(false);
            let mut target = first;
            // A hook on the target comes back here, further down the stack.
            this.with_target(&target, Self::count_depth)?;
            loop {
                match this.with_target(&target, &mut visit) {
                    Ok(Some(next)) => target = next,
                    outcome => return outlive(outcome.map(drop), target),
                }
            }
        })
    }

    /// The target is placed: it has been asked for a forwarding target.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn forward_whole(&mut self) -> Result<(), SendError> {
        let runtime_methods = self.target().isa().runtime_methods();
        // The message carries its signature, so `forwardInvocation:` alone needs no other.
        match runtime_methods.is_own(RuntimeMethod::ForwardInvocation)
            && !runtime_methods.is_own(RuntimeMethod::MethodSignature)
        {
            true => self.hand_to_forwarder(),
            false => self.forward_by_signature(runtime_methods),
        }
    }

    #[inline(never)]
    fn forward_by_signature(&mut self, runtime_methods: RuntimeMethods) -> Result<(), SendError> {
        let (target, selector) = (self.target(), self.selector());
        let is_wanted =
            is_worth_asking_signature(target, runtime_methods) && has_signature(target, selector)?;
        match is_wanted && runtime_methods.has(RuntimeMethod::ForwardInvocation) {
            true => self.hand_to_forwarder(),
            false => Err(unrecognized(target, selector)),
        }
    }

    /// Sends `forwardInvocation:`, which the target has.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn hand_to_forwarder(&mut self) -> Result<(), SendError> {
        static FORWARD: TypedSite<(Mut<Invocation>,), Result<(), SendError>> =
            TypedSite::new("forwardInvocation:");
        self.with_receiver(|receiver, invocation| {
            FORWARD.try_send::<Merge>(receiver, (invocation,))
        })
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
    if !receiver.isa().runtime_methods().is_worth_sending(RuntimeMethod::ForwardingTarget) {
        return Ok(None);
    }
    Ok(other_than(receiver, TARGET.try_send::<Return>(receiver, (selector,))?))
}

/// The forwarding target, if the class has no such method or its code is cached.
#[inline]
pub(super) fn cached_forwarding_target(
    receiver: &Object,
    selector: Sel,
) -> Option<Option<Id<Object>>> {
    match receiver.isa().runtime_methods().is_own(RuntimeMethod::ForwardingTarget) {
        true => Some(other_than(receiver, TARGET.send_if_cached(receiver, (selector,))?)),
        false => Some(None),
    }
}

#[inline]
fn other_than(receiver: &Object, target: Option<Id<Object>>) -> Option<Id<Object>> {
    target.filter(|target| !target.is_same_object(receiver))
}

/// With `Object`'s own `methodSignatureForSelector:` and `forwardInvocation:` the send fails either
/// way, and only a resolver or the log can tell that they were asked.
fn is_worth_asking_signature(receiver: &Object, runtime_methods: RuntimeMethods) -> bool {
    runtime_methods.is_worth_sending(RuntimeMethod::MethodSignature)
        || (runtime_methods.has(RuntimeMethod::MethodSignature)
            && resolve::has_resolver(receiver.isa()))
}

fn has_signature(receiver: &Object, selector: Sel) -> Result<bool, SendError> {
    let signature =
        try_msg_send![receiver, methodSignatureForSelector: selector => Option<Signature>];
    Ok(signature?.is_some())
}

thread_local! {
    /// The objects that the runtime is telling of a miss, which it will report itself.
    static GIVING_UP: ThreadStack<*const Object> = const { ThreadStack::new() };
}

/// Sends `doesNotRecognizeSelector:`, and makes the error that follows whatever that does.
#[inline]
pub(crate) fn unrecognized(receiver: &Object, selector: Sel) -> SendError {
    if !receiver.is_placed() {
        return SendError::Unplaced { selector };
    }
    match receiver.isa().runtime_methods().is_worth_sending(RuntimeMethod::DoesNotRecognize) {
        true => tell_of_miss(receiver, selector),
        false => SendError::unrecognized(receiver, selector),
    }
}

#[inline(never)]
fn tell_of_miss(receiver: &Object, selector: Sel) -> SendError {
    let tell = || try_msg_send![receiver, doesNotRecognizeSelector: selector];
    let told = GIVING_UP.enter(ptr::from_ref(receiver), tell);
    told.err().unwrap_or_else(|| SendError::unrecognized(receiver, selector))
}

/// The root's `doesNotRecognizeSelector:`. It panics only when user code sent it, because the
/// runtime must be able to fail a send without unwinding.
#[track_caller]
pub(crate) fn give_up(receiver: &Object, selector: Sel) {
    if !GIVING_UP.contains(&ptr::from_ref(receiver)) {
        SendError::unrecognized(receiver, selector).raise();
    }
}
