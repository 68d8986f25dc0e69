//! Telling threads apart, which is what keeps an unsendable object's fields on one of them.

use std::sync::atomic;

/// Names a thread. Unlike `std`'s, it can be had without counting a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ThreadId(u64);

impl ThreadId {
    #[inline]
    pub fn current() -> Self {
        static NEXT: atomic::AtomicU64 = atomic::AtomicU64::new(0);
        thread_local! {
            static CURRENT: u64 = NEXT.fetch_add(1, atomic::Ordering::Relaxed);
        }
        Self(CURRENT.with(|id| *id))
    }
}
