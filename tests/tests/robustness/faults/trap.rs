//! A trap that goes off at a chosen call of [`spring`], and a value that calls it at every turn.

use std::cell::Cell;

type Trap = (usize, Box<dyn FnOnce()>);

thread_local! {
    static TRAP: Cell<Option<Trap>> = const { Cell::new(None) };
    static LIVE: Cell<isize> = const { Cell::new(0) };
}

/// Makes [`spring`] call `strike` once, after it has let `passes` calls on this thread go by.
pub fn set(passes: usize, strike: impl FnOnce() + 'static) {
    TRAP.set(Some((passes, Box::new(strike))));
}

/// Returns whether the trap was still set.
pub fn disarm() -> bool {
    TRAP.take().is_some()
}

pub fn spring() {
    match TRAP.take() {
        Some((0, strike)) => strike(),
        trap => TRAP.set(trap.map(|(passes, strike)| (passes - 1, strike))),
    }
}

/// How many more [`Live`] values this thread has made than dropped, since it last asked.
pub fn take_live_count() -> isize {
    LIVE.take()
}

/// A counted value. It has a size, so that a closure which holds one has captured state.
#[derive(Debug)]
pub struct Live(#[allow(dead_code, reason = "for the sanitizers to watch")] Box<u8>);

impl Live {
    /// Makes a closure capture the value.
    pub fn touch(&self) {
        spring();
    }
}

impl Default for Live {
    fn default() -> Self {
        spring();
        LIVE.set(LIVE.get() + 1);
        Self(Box::default())
    }
}

impl Clone for Live {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        LIVE.set(LIVE.get() - 1);
        spring();
    }
}
