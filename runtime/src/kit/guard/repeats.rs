//! Counting how often each send has failed, in bounded memory.

use std::hash::{Hash, Hasher};
use std::panic::Location;
use std::ptr;
use std::sync::Mutex;

use foldhash::HashMap;

use super::report::CrashReport;
use crate::kit::lock;
use crate::{Class, Sel};

/// When this many different sends have failed, the rarer half are forgotten.
const CAPACITY: usize = 1024;

#[derive(Default)]
pub(super) struct Repeats(Mutex<HashMap<FailedSend, u64>>);

#[derive(Eq)]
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
    /// Counts the send in `report`, and returns its total.
    pub fn count(&self, report: &CrashReport) -> u64 {
        let send = FailedSend(report.class(), report.selector(), report.location());
        let mut counts = lock(&self.0);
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
