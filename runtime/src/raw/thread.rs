//! Telling threads apart, which is what keeps an unsendable object's fields on one of them.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

/// Names a thread. Unlike `std`'s, it can be had without counting a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ThreadId(u64);

impl ThreadId {
    #[inline]
    pub fn current() -> Self {
        match CURRENT.get() {
            0 => Self::assign(),
            id => Self(id),
        }
    }

    #[inline(always)]
    pub fn is_current(self) -> bool {
        self.0 == CURRENT.get()
    }

    #[cold]
    fn assign() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        CURRENT.set(NEXT.fetch_add(1, Ordering::Relaxed));
        Self(CURRENT.get())
    }
}

thread_local! {
    /// Zero until the thread first asks.
    static CURRENT: Cell<u64> = const { Cell::new(0) };
}
