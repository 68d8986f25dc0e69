//! Forwarding a message from C whose types nothing declares.
//!
//! C's arguments cannot be read until their types are known. So a search first walks the forwarding
//! targets without them, to a method or to a `methodSignatureForSelector:`. The entry point then
//! jumps to a stub of those types, which continues where the search ended, so that no forwarder is
//! asked twice.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ptr;

use super::failure::EarlyFailure;
use super::inbound::{self, Call, Delivery};
use super::lookup::CRoute;
use super::prototype::Prototype;
use super::stub::{self, Action};
use crate::class::cache::runtime_methods::RuntimeMethod;
use crate::raw::Code;
use crate::send::forward::{forwarding_target, unrecognized};
use crate::{Class, ClassType, Id, Invocation, Object, Sel, Signature, try_msg_send};

/// What a search leaves for its stub.
struct Continuation {
    message: (*const Object, Sel),
    /// The forwarding target that gets the message, in place of the receiver.
    target: Option<Id<Object>>,
    /// Whether that object has nothing for the message but `forwardInvocation:`.
    is_unclaimed: bool,
    /// Whether the search ended at a method in C.
    leads_to_c: bool,
}

thread_local! {
    // Without a destructor, so that messages can be sent while the thread exits.
    static PENDING: Cell<ManuallyDrop<Option<Continuation>>> =
        const { Cell::new(ManuallyDrop::new(None)) };
}

fn replace_pending(new: Option<Continuation>) -> Option<Continuation> {
    ManuallyDrop::into_inner(PENDING.replace(ManuallyDrop::new(new)))
}

/// Finds the types of a message whose `route` has none, and returns a stub that takes them.
pub(super) fn search(
    receiver: &Object,
    selector: Sel,
    superclass: Option<Class>,
    mut route: &'static CRoute,
) -> Result<Code, EarlyFailure> {
    let mut target = None;
    // Hooks must see the message, so it continues from the first object that has any.
    let mut first_hooked = None;
    if route.forwards
        && let Some(first) = forwarding_target(receiver, selector)?
    {
        let mut zero = None;
        let ends_search = |invocation: &mut Invocation| {
            let previous = target.replace(invocation.target().retain());
            if route.is_claimed {
                first_hooked.get_or_insert(previous);
            }
            route = CRoute::of(invocation.target().isa(), selector).map_err(|failure| {
                zero = failure.zero;
                failure.error
            })?;
            Ok(route.prototype.is_some() || !route.forwards)
        };
        let walk = |own: &mut Invocation| own.walk_targets(first, ends_search, |_| Ok(()));
        inbound::without_arguments(receiver, selector, walk)
            .map_err(|error| EarlyFailure { error, zero })?;
    }

    let last = target.as_deref().unwrap_or(receiver);
    let prototype = route.prototype.map_or_else(|| ask_signature(last, selector), Ok)?;
    let is_unclaimed = first_hooked.is_none() && !route.is_claimed;
    if is_unclaimed && !last.isa().runtime_methods().has(RuntimeMethod::ForwardInvocation) {
        return Err(EarlyFailure::new(unrecognized(last, selector), &prototype.signature));
    }
    let code = stub::code(prototype, Action::Continue(superclass))?;
    // Dropping the target that is not needed may send messages, so that comes first.
    let target = first_hooked.unwrap_or(target);
    let (message, leads_to_c) = ((ptr::from_ref(receiver), selector), route.is_foreign);
    replace_pending(Some(Continuation { message, target, is_unclaimed, leads_to_c }));
    Ok(code)
}

fn ask_signature(target: &Object, selector: Sel) -> Result<&'static Prototype, EarlyFailure> {
    let signature = match target.isa().runtime_methods().has(RuntimeMethod::MethodSignature) {
        true => try_msg_send![target, methodSignatureForSelector: selector => Option<Signature>]?,
        false => None,
    };
    let signature = signature.ok_or_else(|| unrecognized(target, selector))?;
    Prototype::of_message(&signature, target.isa().visible(), selector)
}

/// Delivers `call` where this thread's [`search`] for it ended.
///
/// A caller of `objrt_msg_lookup` can send other messages between the search and the call. The
/// message then starts again from its receiver.
pub(super) fn continue_call(call: Call<'_>, superclass: Option<Class>) {
    let message = (ptr::from_ref(call.receiver), call.selector);
    let Some(pending) = replace_pending(None).filter(|pending| pending.message == message) else {
        return call.deliver(Delivery::look_up(superclass));
    };
    // The new binding has the shorter lifetime of the target.
    let mut call = call;
    call.receiver = pending.target.as_deref().unwrap_or(call.receiver);
    call.leads_to_c = pending.leads_to_c;
    call.deliver(match pending.is_unclaimed {
        true => Delivery::ForwardInvocation,
        false => Delivery::look_up(superclass.filter(|_| pending.target.is_none())),
    });
}
