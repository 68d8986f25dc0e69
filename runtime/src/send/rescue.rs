//! The last stage of a failed send, after all real forwarding has declined.

use std::sync::Arc;

use crate::sync::{Listeners, Token};
use crate::{Invocation, SendError};

type Rescuer = dyn Fn(&mut Invocation, &SendError) -> Result<bool, SendError> + Send + Sync;

static RESCUERS: Listeners<Rescuer> = Listeners::new();

/// Calls `rescuer` for each send that is about to panic, until the token drops. This is what
/// [`CrashGuard`](crate::CrashGuard) is built on.
///
/// It gets the invocation as it was sent, and the error. To let the send succeed it sets a result
/// and returns `Ok(true)`. It declines with `Ok(false)`, or with an error that replaces the
/// send's. Every rescuer is called, oldest first, and the send succeeds if any of them says so.
/// Senders that take errors, such as `try_msg_send!`, are never rescued.
pub fn on_failed_send(
    rescuer: impl Fn(&mut Invocation, &SendError) -> Result<bool, SendError> + Send + Sync + 'static,
) -> Token {
    RESCUERS.add(Arc::new(rescuer))
}

/// Returns whether the send now has a result, or else any error that replaces its own.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn attempt(invocation: &mut Invocation, error: &SendError) -> Result<bool, SendError> {
    if invocation.0.sender.takes_errors {
        return Ok(false);
    }
    // Whatever a forwarder set before it failed is not the answer.
    invocation.0.reply.clear();
    let (mut is_rescued, mut refusal) = (false, None);
    for rescuer in RESCUERS.snapshot().iter() {
        match invocation.scope_outside_hooks().run(|this| rescuer(this, error)) {
            Ok(rescues) => is_rescued |= rescues,
            Err(other) => refusal = Some(other),
        }
    }
    match is_rescued {
        true => invocation.expect_result().map(|()| true),
        false => refusal.map_or(Ok(false), Err),
    }
}
