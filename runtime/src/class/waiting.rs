//! Waiting for another thread's `+initialize` or `#[load]`, unless that would deadlock.

use super::state::{Locked, State};
use crate::raw::ClassData;
use crate::sync::ThreadId;

#[derive(Clone, Copy)]
pub(super) enum Task {
    Load,
    Initialize(&'static ClassData),
}

impl State {
    fn runner(&self, task: Task) -> Option<ThreadId> {
        match task {
            Task::Load => self.loads.runner,
            Task::Initialize(class) => self.initializer(class),
        }
    }

    /// Whether `task` cannot finish until `thread` moves on.
    fn depends_on(&self, task: Task, thread: ThreadId) -> bool {
        let awaited_runner = |runner: &ThreadId| {
            let (_, task) = self.waiting.iter().find(|(waiter, _)| waiter == runner)?;
            self.runner(*task)
        };
        // Other threads may be in a ring of their own that they have yet to notice.
        std::iter::successors(self.runner(task), awaited_runner)
            .take(self.waiting.len() + 1)
            .any(|runner| runner == thread)
    }
}

impl Locked {
    /// Waits until no thread is running `task`. Gives up, returning false, if this thread is, or
    /// if the one that is waits, directly or not, for this one.
    pub(super) fn wait_for(&mut self, task: Task) -> bool {
        let me = ThreadId::current();
        while self.runner(task).is_some() {
            if self.depends_on(task, me) {
                return false;
            }
            self.waiting.push((me, task));
            self.wait();
            self.waiting.retain(|&(waiter, _)| waiter != me);
        }
        true
    }
}
