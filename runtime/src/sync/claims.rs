//! Waiting for a claim that another thread holds while it runs user code, unless that wait would
//! never end.
//!
//! A claim is known by an address, which is only compared. Whether it is held is kept at that
//! address, so a thread takes the lock here only to wait, or to wake a thread that waits.

use std::iter;
use std::sync::{Condvar, PoisonError};

use super::{Keyed, Mutex, ThreadId, ThreadStack, lock};

/// A blocked thread. Its claims cannot change while it is listed, so the thread that would close a
/// circle of waiters always finds the rest of the circle.
struct Waiter {
    thread: ThreadId,
    wanted: usize,
    held: Vec<usize>,
}

static WAITERS: Mutex<Vec<Waiter>> = Mutex::new(Vec::new());
static RELEASED: Condvar = Condvar::new();

thread_local! {
    static HELD: ThreadStack<(usize, ())> = const { ThreadStack::new() };
}

/// Notes that this thread has taken `claim`.
#[inline]
pub(crate) fn hold(claim: usize) {
    HELD.push(claim, ());
}

/// Notes that this thread has given up `claim`.
#[inline]
pub(crate) fn release(claim: usize, is_awaited: bool) {
    HELD.remove(claim);
    if is_awaited {
        let _waiters = lock(&WAITERS);
        RELEASED.notify_all();
    }
}

/// Blocks while `is_held`, which must also mark the claim as awaited. If the holder is this thread,
/// or is waiting for this thread, returns at once with a description of the holder.
pub(crate) fn wait(wanted: usize, is_held: &dyn Fn() -> bool) -> Result<(), &'static str> {
    let held: Vec<_> =
        HELD.with(|held| held.with_entries(|all| all.iter().map(|own| own.0).collect()));
    if held.contains(&wanted) {
        return Err("this thread");
    }
    let mut waiters = lock(&WAITERS);
    let holder_wants =
        |claim: &usize| Some(waiters.iter().find(|own| own.held.contains(claim))?.wanted);
    let needed = iter::successors(holder_wants(&wanted), holder_wants);
    if needed.take(waiters.len()).any(|claim| held.contains(&claim)) {
        return Err("a thread that is waiting for this one");
    }
    let thread = ThreadId::current();
    waiters.push(Waiter { thread, wanted, held });
    let waiters = RELEASED.wait_while(waiters, |_| is_held());
    waiters.unwrap_or_else(PoisonError::into_inner).retain(|waiter| waiter.thread != thread);
    Ok(())
}
