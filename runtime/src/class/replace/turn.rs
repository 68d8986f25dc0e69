//! Keeping other threads from a plugin's code until its `#[load]`s have run.

use std::mem;

use crate::class::state::{self, PROGRESS, State};
use crate::class::waiting::Task;
use crate::raw::ClassData;
use crate::sync::ThreadId;

/// The right to run `#[load]`s, which one thread has at a time. Meanwhile, no other is handed a class
/// for the first time.
pub(crate) struct Turn {
    paused: Vec<&'static ClassData>,
}

impl Turn {
    /// Waits for the turn. There is none to be had inside a `#[load]`.
    pub fn take() -> Option<Self> {
        let mut state = state::lock();
        state.wait_for(Task::Load).then(|| {
            state.loading_thread = Some(ThreadId::current());
            Self { paused: Vec::new() }
        })
    }

    /// Runs the `#[load]`s that are queued, which are those of the libraries that a plugin depends on.
    pub fn run_queued(&self) {
        let next = || state::lock().pending_loads.pop();
        while let Some(block) = next() {
            block.loads.iter().for_each(|load| load());
        }
    }

    /// Until the turn ends, makes other threads' sends to `top` and its descendants wait in the
    /// lookup. Their caches must be empty, and nothing fills them meanwhile.
    pub fn pause(&mut self, state: &mut State, top: &'static ClassData) {
        state.for_subtree(top, |state, class| {
            if !mem::replace(&mut state[class].replaced.is_paused, true) {
                self.paused.push(class);
            }
        });
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = state::lock();
        self.paused.iter().for_each(|class| state[class].replaced.is_paused = false);
        state.loading_thread = None;
        PROGRESS.notify_all();
    }
}

impl State {
    pub fn is_paused(&self, class: &'static ClassData) -> bool {
        self[class.plain()].replaced.is_paused
    }
}
