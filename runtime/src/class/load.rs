//! `#[load]`: run once each, before the first class is handed out.

use std::cmp::Reverse;

use super::block::Block;
use super::state::{self, PROGRESS};
use super::waiting::Task;
use crate::sync::{Defer, ThreadId};

#[derive(Default)]
pub(super) struct Loads {
    pending: Vec<&'static Block>,
    is_sorted: bool,
    pub runner: Option<ThreadId>,
}

impl Loads {
    pub fn push(&mut self, block: &'static Block) {
        self.pending.push(block);
        self.is_sorted = false;
    }

    /// The next block to load: classes before categories, superclasses before subclasses, and then
    /// by name.
    fn pop(&mut self) -> Option<&'static Block> {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.pending.sort_by_key(|block| {
                let class = (block.class)();
                let place = (class.bases().count(), class.name, class.module);
                Reverse((block.category().is_some(), place, block.precedence()))
            });
        }
        self.pending.pop()
    }
}

/// Runs the pending `#[load]`s, or waits for the thread that is running them. Returns whether they
/// have all finished, which they have not if this call comes from inside one of them.
///
/// If one panics, the rest run on the next call.
pub(super) fn run_pending() -> bool {
    let mut state = state::lock();
    if !state.wait_for(Task::Load) {
        return false;
    }
    if state.loads.pending.is_empty() {
        return true;
    }
    state.loads.runner = Some(ThreadId::current());
    drop(state);
    let _finish = Defer(|| {
        state::lock().loads.runner = None;
        PROGRESS.notify_all();
    });
    let next = || state::lock().loads.pop();
    while let Some(block) = next() {
        block.loads.iter().for_each(|load| load());
    }
    true
}
