//! `+initialize`: sent once to each class, ancestors first, before its first message.

use std::sync::atomic::Ordering;

use super::cache::runtime_methods::RuntimeMethod;
use super::state::{self, PROGRESS, State};
use super::waiting::Task;
use crate::raw::{BLANK, ClassData};
use crate::sync::{Defer, ThreadId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Initialization {
    Pending,
    Running(ThreadId),
    /// The class's `+initialize` has returned, but an ancestor's is still running.
    AfterSuperclass,
    Done,
}

impl ClassData {
    #[inline]
    pub(crate) fn is_initialized(&'static self) -> bool {
        self.plain().initialized.load(Ordering::Acquire)
    }

    /// Returns once the class is initialized, or at once where waiting would deadlock.
    #[inline]
    pub(crate) fn ensure_initialized(&'static self) {
        if !self.is_initialized() && !self.is(&BLANK) {
            self.plain().initialize_with_ancestors();
        }
    }

    #[cold]
    fn initialize_with_ancestors(&'static self) {
        let state = state::lock();
        let pending = self.ancestry().take_while(|class| !state.has_begun_initializing(class));
        // Waiting for the nearest class that has begun also waits for its ancestors.
        let due: Vec<_> = self.ancestry().take(pending.count() + 1).collect();
        drop(state);
        due.into_iter().rev().for_each(Self::initialize);
    }

    /// Sends `+initialize` to this class alone, or waits for the thread that has sent it.
    fn initialize(&'static self) {
        let mut state = state::lock();
        if state.has_begun_initializing(self) {
            state.wait_for(Task::Initialize(self));
            return;
        }
        state[self].initialization = Initialization::Running(ThreadId::current());
        let has_method = state.runtime_methods(self.object.isa()).is_own(RuntimeMethod::Initialize);
        drop(state);
        // A panic also counts as finishing: there is no second try.
        let _finish = Defer(|| state::lock().finish_initializing(self));
        if has_method {
            crate::msg_send![self.handle(), initialize];
        }
    }
}

impl State {
    pub fn has_begun_initializing(&self, class: &ClassData) -> bool {
        self[class].initialization != Initialization::Pending
    }

    fn finish_initializing(&mut self, class: &'static ClassData) {
        self[class].initialization = Initialization::AfterSuperclass;
        self.release_initialized(class);
    }

    /// Marks `class` as initialized, if its `+initialize` and its ancestors' have all returned, and
    /// then each descendant that was waiting only for that.
    pub(super) fn release_initialized(&mut self, class: &'static ClassData) {
        let mut next = vec![class];
        while let Some(class) = next.pop() {
            if self[class].initialization != Initialization::AfterSuperclass
                || !class.superclass().is_none_or(ClassData::is_initialized)
            {
                continue;
            }
            self[class].initialization = Initialization::Done;
            class.initialized.store(true, Ordering::Release);
            next.extend(self.subclasses(class));
        }
        if !self.waiting.is_empty() {
            PROGRESS.notify_all();
        }
    }
}
