//! The last stage of a failed send, after all real forwarding has declined.

use std::sync::Arc;

use crate::class::state::{self, State};
use crate::sync::{ListenerId, Listeners, Seniority, Token, outlive};
use crate::{Invocation, SendError};

type Rescue = dyn Fn(&mut Invocation, &SendError) -> Result<bool, SendError> + Send + Sync;

struct Rescuer {
    seniority: Seniority,
    run: Box<Rescue>,
}

/// Changed only under the lock of the class state.
static RESCUERS: Listeners<Rescuer> = Listeners::new();

/// Calls `rescuer` for each send that is about to panic, until the token drops. This is what
/// [`CrashGuard`](crate::CrashGuard) is built on.
///
/// It gets the invocation as it was sent, and the error. To let the send succeed it sets a result
/// and returns `Ok(true)`. It declines with `Ok(false)`, or with an error that replaces the
/// send's. Every rescuer is called, oldest first, and the send succeeds if any of them says so.
/// Senders that take errors, such as `try_msg_send!`, are never rescued.
///
/// ```
/// # use objrt::prelude::*;
/// let _token = objrt::on_failed_send(|call, _error| call.set_result(7_u8).map(|()| true));
/// assert_eq!(msg_send![Id::new(Object::new()), altitude => u8], 7);
/// ```
#[track_caller]
pub fn on_failed_send(
    rescuer: impl Fn(&mut Invocation, &SendError) -> Result<bool, SendError> + Send + Sync + 'static,
) -> Token {
    add(Box::new(rescuer))
}

#[track_caller]
fn add(run: Box<Rescue>) -> Token {
    let (mut state, id) = (state::lock(), ListenerId::next());
    let seniority = Seniority::of(id);
    #[cfg(feature = "plugins")]
    let seniority = state.record(id, None, std::panic::Location::caller()).unwrap_or(seniority);
    RESCUERS.insert(id, Arc::new(Rescuer { seniority, run }), &mut state.retired);
    Token::new(move || remove(&mut state::lock(), id))
}

pub(crate) fn remove(state: &mut State, id: ListenerId) {
    #[cfg(feature = "plugins")]
    if state.defers_removal(id) {
        return;
    }
    RESCUERS.remove(id, &mut state.retired).into_iter().for_each(|own| state.discard(own));
}

#[cfg(not(feature = "plugins"))]
#[cfg_attr(not(debug_assertions), inline(always))]
fn rescuers() -> crate::sync::Snapshot<'static, Rescuer> {
    RESCUERS.snapshot_by(|own| own.seniority)
}

/// The rescuers that this thread sees, which are of one build of each plugin.
#[cfg(feature = "plugins")]
fn rescuers() -> smallvec::SmallVec<[Arc<Rescuer>; 4]> {
    let state = state::lock();
    let all = RESCUERS.snapshot_by(|own| own.seniority);
    let seen = all.iter().filter(|own| !state.is_hidden(own.seniority.id)).cloned().collect();
    // Dropping a snapshot may drop rescuers.
    drop(state);
    seen
}

impl Invocation {
    #[inline(never)]
    pub(crate) fn rescue(&mut self, error: SendError) -> Result<(), SendError> {
        match attempt(self, &error) {
            Ok(true) => Ok(()),
            Ok(false) => Err(error),
            Err(refusal) => Err(outlive(refusal, error)),
        }
    }
}

/// Runs the rescuers. Returns whether the send now has a result, or a rescuer's error that replaces
/// the send's.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn attempt(invocation: &mut Invocation, error: &SendError) -> Result<bool, SendError> {
    if invocation.sender_takes_errors() {
        return Ok(false);
    }
    // Whatever a forwarder set before it failed is not the answer.
    invocation.reply_mut().clear();
    #[cfg(feature = "plugins")]
    if let Some(function) = crate::built_in::former_method(invocation, error) {
        return invocation.call(function).map(|()| true);
    }
    let (mut is_rescued, mut refusal) = (false, None);
    for rescuer in rescuers().iter() {
        match invocation.outside_hooks(|this| (rescuer.run)(this, error)) {
            Ok(rescues) => is_rescued |= rescues,
            Err(other) => refusal = Some(other),
        }
    }
    match is_rescued {
        true => invocation.expect_result().map(|()| true),
        false => refusal.map_or(Ok(false), Err),
    }
}
