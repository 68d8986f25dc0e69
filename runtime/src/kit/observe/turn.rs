//! Making threads set an observed property one at a time, so that each old value is the new value
//! of the change before.
//!
//! A setter can be anybody's code, and may itself be waiting for the thread that wants the turn.
//! So this is no lock: a thread that has waited too long goes ahead without one.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{ptr, thread};

const PATIENCE: Duration = Duration::from_secs(1);
/// After this long, the setter is slow rather than about to finish, so the waiter sleeps.
const EAGERNESS: Duration = Duration::from_millis(1);
const NOBODY: usize = 0;

/// Holds the thread whose turn it is.
#[derive(Default)]
pub(super) struct Turns(AtomicUsize);

pub(super) struct Turn<'a>(Option<&'a Turns>);

impl Turns {
    /// Waits for a turn, or gives `None` if this thread is having one.
    #[inline]
    pub fn take(&self) -> Option<Turn<'_>> {
        thread_local! {
            static THREAD: u8 = const { 0 };
        }
        let this_thread = THREAD.with(|marker| ptr::from_ref(marker).addr());
        match self.try_take(this_thread) {
            Ok(turn) => Some(turn),
            Err(holder) => (holder != this_thread).then(|| self.wait(this_thread)),
        }
    }

    #[inline]
    fn try_take(&self, thread: usize) -> Result<Turn<'_>, usize> {
        let taken = self.0.compare_exchange(NOBODY, thread, Ordering::Acquire, Ordering::Relaxed);
        taken.map(|_| Turn(Some(self)))
    }

    #[cold]
    fn wait(&self, this_thread: usize) -> Turn<'_> {
        let start = Instant::now();
        loop {
            match (self.try_take(this_thread), start.elapsed()) {
                (Ok(turn), _) => return turn,
                (_, waited) if waited < EAGERNESS => thread::yield_now(),
                (_, waited) if waited < PATIENCE => thread::sleep(EAGERNESS / 10),
                _ => return Turn(None),
            }
        }
    }
}

impl Drop for Turn<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(turns) = self.0 {
            turns.0.store(NOBODY, Ordering::Release);
        }
    }
}
