//! Attempts to break the runtime: with random programs, with faults, and with threads.

#![forbid(unsafe_code)]

mod contention;
mod faults;
mod model;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use objrt::prelude::*;

/// Keeps the other tests waiting. Their message logs would take this one's sends off the fast
/// paths, and their changes would empty caches that it means to catch stale.
fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a subclass with a name that is not taken.
fn subclass(superclass: Class) -> ClassBuilder {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    ClassBuilder::new(format!("Built{}", COUNT.fetch_add(1, Ordering::Relaxed)), superclass)
}
