//! Concurrency building blocks that know nothing of objects or classes.
//!
//! The runtime's locks, in the order in which they may be taken:
//!
//! 1. the class state (`class::state`), held for every fill and mutation, or the list of threads
//!    that wait for [`claims`];
//! 2. the writer's lock of one [`Table`], or the lock of one listener list or property;
//! 3. the registry of hazard pointers, the list of installed hooks, or a thread's inbox of confined
//!    values.
//!
//! No user code runs under any of them, `Drop` included.

pub(crate) mod claims;
mod listeners;
mod thread_stack;
mod token;

pub(crate) use self::listeners::{ListenerId, Listeners, Seniority, Snapshot};
pub(crate) use self::thread_stack::{Entering, Keyed, ThreadStack};
pub use self::token::Token;
pub(crate) use crate::raw::{
    AtomicKey, AtomicRef, FilledRef, Interner, Permanent, Table, TableKey, TableKeys, ThreadId,
    Word,
};

// `tests/loom` compiles the lock-free files over its own versions of these.
pub(crate) use std::sync::{Mutex, MutexGuard, atomic};
pub(crate) use std::thread_local;

pub(crate) use crate::raw::fence;

/// How many values a thread can protect at once before it has to count references.
pub(crate) const HAZARD_SLOTS: usize = 16;

/// How many levels of a hierarchy `is_kind_of` climbs in one step.
pub(crate) const ANCESTOR_SLOTS: usize = 32;

/// Locks `mutex`. Only the runtime's own code runs under its locks, so poison means nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Pauses before another try at a spin lock, whose holder may have been descheduled.
pub(crate) fn back_off(attempt: u64) {
    if attempt < 64 { std::hint::spin_loop() } else { std::thread::yield_now() }
}

/// Makes `value` permanent.
pub(crate) fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Runs a closure when dropped, on unwinding too.
pub(crate) struct Defer<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for Defer<F> {
    #[inline]
    fn drop(&mut self) {
        (self.0)();
    }
}

/// Drops `held`, and then returns `result`. Were `held` left to drop on the way out of a function,
/// a panic in that drop would leak the function's result.
#[inline(always)]
pub(crate) fn outlive<R>(result: R, held: impl Sized) -> R {
    drop(held);
    result
}

/// Tells the optimizer to keep the branch that calls this off the straight path.
#[cold]
#[inline]
pub(crate) fn unlikely() {}

/// Runs `work` out of line, so that its caller's usual path need save no registers for it.
#[cold]
#[inline(never)]
pub(crate) fn rarely<R>(work: impl FnOnce() -> R) -> R {
    work()
}
