//! Counting how often each send has failed, in bounded memory.

use std::hash::{Hash, Hasher};
use std::panic::Location;
use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use foldhash::HashMap;

use crate::sync::lock;
use crate::{Class, Sel};

/// When [`Repeats::others`] has this many sends, the rarer half are forgotten.
const CAPACITY: usize = 1024;

#[derive(Default)]
pub(super) struct Repeats {
    /// The first send to fail at each line number modulo 32. These are counted without a lock.
    first: [OnceLock<(FailedSend, AtomicU64)>; 32],
    others: Mutex<HashMap<FailedSend, u64>>,
}

#[derive(Clone, Copy, Eq)]
struct FailedSend(Class, Sel, &'static Location<'static>);

impl PartialEq for FailedSend {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.0, self.1) == (other.0, other.1) && (ptr::eq(self.2, other.2) || self.2 == other.2)
    }
}

/// Leaves out the file's name, which would take longer than all the rest.
impl Hash for FailedSend {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0, self.1, self.2.line()).hash(state);
    }
}

impl Repeats {
    /// Counts one more failure of this send, and returns its total.
    #[inline]
    pub fn count(&self, class: Class, selector: Sel, at: &'static Location<'static>) -> u64 {
        let send = FailedSend(class, selector, at);
        let first = &self.first[at.line() as usize % self.first.len()];
        match first.get_or_init(|| (send, AtomicU64::new(0))) {
            (first, count) if *first == send => count.fetch_add(1, Ordering::Relaxed) + 1,
            _ => self.count_other(send),
        }
    }

    fn count_other(&self, send: FailedSend) -> u64 {
        let mut counts = lock(&self.others);
        if let Some(count) = counts.get_mut(&send) {
            *count += 1;
            return *count;
        }
        if counts.len() == CAPACITY {
            let mut sorted: Vec<u64> = counts.values().copied().collect();
            let (_, &mut median, _) = sorted.select_nth_unstable(CAPACITY / 2);
            counts.retain(|_, count| *count > median);
        }
        counts.insert(send, 1);
        1
    }
}
