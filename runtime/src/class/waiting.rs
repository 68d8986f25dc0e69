//! Waiting for another thread's `+initialize` or `#[load]`, unless that would deadlock.

use super::initialize::Initialization;
use super::state::Locked;
use crate::raw::ClassData;
use crate::sync::ThreadId;

#[derive(Clone, Copy)]
pub(super) enum Task {
    Load,
    Initialize(&'static ClassData),
    /// The `#[load]`s of a plugin that has changed this class.
    #[cfg(feature = "plugins")]
    Replace(&'static ClassData),
}

impl Locked {
    /// The thread that is running `task`, or an ancestor's `+initialize` that it has to wait for.
    fn runner(&self, task: Task) -> Option<ThreadId> {
        match task {
            Task::Load => self.loading_thread,
            #[cfg(feature = "plugins")]
            Task::Replace(class) => self.loading_thread.filter(|_| self.is_paused(class)),
            Task::Initialize(class) => {
                let mut phases = class.ancestry().map(|class| self[class].initialization);
                match phases.find(|&phase| phase != Initialization::AfterSuperclass)? {
                    Initialization::Running(thread) => Some(thread),
                    _ => None,
                }
            }
        }
    }

    /// Whether `task` cannot finish until `thread` moves on.
    fn depends_on(&self, task: Task, thread: ThreadId) -> bool {
        let awaited_runner = |runner: &ThreadId| {
            let (_, task) = self.waiting.iter().find(|(waiter, _)| waiter == runner)?;
            self.runner(*task)
        };
        // The bound ends the walk if it enters a cycle that other threads have yet to notice.
        std::iter::successors(self.runner(task), awaited_runner)
            .take(self.waiting.len() + 1)
            .any(|runner| runner == thread)
    }

    #[cfg(feature = "plugins")]
    pub fn wait_while_paused(&mut self, class: &'static ClassData) {
        self.wait_for(Task::Replace(class));
    }

    /// Waits until no thread is running `task`. Returns false at once if that would deadlock:
    /// if the current thread is running it, or its runner is waiting for the current thread.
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
