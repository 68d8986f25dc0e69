//! Catching a panic in a covered method, with the place and the stack that it came from.
//!
//! The place and the stack are gone once the panic has unwound, so a panic hook notes them, and then
//! calls the panic hook that it replaced.

use std::any::Any;
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{ptr, thread};

use crate::sync::{Defer, Entering, ThreadStack};
use crate::{CrashGuard, Sel};

/// Where a panic began.
#[derive(Debug)]
pub(super) struct Origin {
    text: String,
    pub location: String,
    pub backtrace: Arc<Backtrace>,
}

pub(super) struct Caught {
    pub payload: Box<dyn Any + Send>,
    /// Whether a covered method further up the stack is waiting for this one.
    pub has_covered_caller: bool,
}

/// A send that a guard covers. The addresses, of a guard and an object, are only compared.
#[derive(Clone, Copy, PartialEq)]
struct Covered {
    guard: usize,
    message: (usize, Sel),
}

thread_local! {
    static COVERED: ThreadStack<Covered> = const { ThreadStack::new() };
    static LATEST: Cell<Option<Origin>> = const { Cell::new(None) };
}

/// Runs a step of a send that `guard` covers, and catches any panic.
pub(super) fn catch<R>(
    guard: &CrashGuard,
    message: (usize, Sel),
    step: impl FnOnce() -> R,
) -> Result<R, Caught> {
    let this = Covered { guard: ptr::from_ref(guard).addr(), message };
    COVERED.enter(this, || panic::catch_unwind(AssertUnwindSafe(step))).map_err(|payload| {
        // A second guard around this same send does not count as a covered caller.
        let is_caller =
            |other: &Covered| other.message != this.message || other.guard == this.guard;
        Caught { payload, has_covered_caller: is_any_covered(is_caller) }
    })
}

fn is_any_covered(is_match: impl Fn(&Covered) -> bool) -> bool {
    COVERED.with(|covered| covered.with_entries(|all| all.iter().any(is_match)))
}

impl Caught {
    pub fn text(&self) -> &str {
        text(&*self.payload)
    }

    /// Where the panic began, unless it came from another thread or the panic hook was replaced.
    pub fn take_origin(&self) -> Option<Origin> {
        LATEST.try_with(Cell::take).ok()?.filter(|origin| origin.text == self.text())
    }
}

fn text(payload: &(dyn Any + Send)) -> &str {
    let owned = || payload.downcast_ref::<String>().map(String::as_str);
    payload.downcast_ref::<&str>().copied().or_else(owned).unwrap_or("(not text)")
}

/// Sets the panic hook, unless it is in place.
pub(super) fn note_origins() {
    static IS_SET: AtomicBool = AtomicBool::new(false);
    // The standard library lets no thread change the hook while it panics.
    if thread::panicking() || IS_SET.swap(true, Ordering::Relaxed) {
        return;
    }
    // This drops if the program replaces the panic hook, so that the next guard sets ours again.
    let on_replacement = Defer(|| IS_SET.store(false, Ordering::Relaxed));
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let _kept = &on_replacement;
        note_origin(info);
        earlier(info);
    }));
}

fn note_origin(info: &PanicHookInfo<'_>) {
    if let Some(location) = info.location().filter(|_| is_any_covered(|_| true)) {
        let origin = Origin {
            text: text(info.payload()).to_owned(),
            location: location.to_string(),
            backtrace: Arc::new(Backtrace::force_capture()),
        };
        _ = LATEST.try_with(|latest| latest.set(Some(origin)));
    }
}
