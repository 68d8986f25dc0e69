//! `#[load]`: run once each, before the first class is handed out.

use super::block::Block;
use super::state::{self, PROGRESS, State};
use super::waiting::Task;
use crate::sync::{Defer, ThreadId};

impl State {
    /// Queues the `#[load]` of `block`: classes go before categories, superclasses before
    /// subclasses, and the rest by name.
    pub(super) fn queue_load(&mut self, block: &'static Block) {
        let order = |block: &Block| {
            let class = (block.class)();
            let place = (class.bases().count(), class.name, class.module);
            (block.category().is_some(), place, block.precedence())
        };
        let index = self.pending_loads.partition_point(|queued| order(queued) >= order(block));
        self.pending_loads.insert(index, block);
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
    if state.pending_loads.is_empty() {
        return true;
    }
    state.loading_thread = Some(ThreadId::current());
    drop(state);
    let _finish = Defer(|| {
        state::lock().loading_thread = None;
        PROGRESS.notify_all();
    });
    let next = || state::lock().pending_loads.pop();
    while let Some(block) = next() {
        block.loads.iter().for_each(|load| load());
    }
    true
}
