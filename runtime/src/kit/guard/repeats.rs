//! Counting how often each send has failed, in bounded memory.

use std::hash::{Hash, Hasher};
use std::panic::Location;
use std::sync::Mutex;

use foldhash::HashMap;

use super::report::CrashReport;
use crate::kit::lock;
use crate::{Class, Sel};

/// When this many different sends have failed, the rarer half are forgotten.
const CAPACITY: usize = 1024;

#[derive(Default)]
pub(super) struct Repeats(Mutex<HashMap<FailedSend, u64>>);

#[derive(PartialEq, Eq)]
struct FailedSend(Class, Sel, &'static Location<'static>);

/// Leaves out the file's name, which would take longer than all the rest.
impl Hash for FailedSend {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0, self.1, self.2.line()).hash(state);
    }
}

impl Repeats {
    /// Counts the send in `report`, and returns its total.
    pub fn count(&self, report: &CrashReport) -> u64 {
        let send = FailedSend(report.class(), report.selector(), report.location());
        let mut counts = lock(&self.0);
        if counts.len() == CAPACITY && !counts.contains_key(&send) {
            let mut sorted: Vec<u64> = counts.values().copied().collect();
            let (_, &mut median, _) = sorted.select_nth_unstable(CAPACITY / 2);
            counts.retain(|_, count| *count > median);
        }
        let count = counts.entry(send).or_default();
        *count += 1;
        *count
    }
}
