//! A value that is read through a hazard pointer while it is replaced.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{Payload, race};
use crate::runtime::hazard::{HazardCell, Retired};
use crate::shim::check_alone as check;

const DROPPED: u32 = 0;

/// Its payload outlives it, so loom sees a read that races with its drop.
struct Watched(&'static Payload, &'static AtomicBool);

impl Drop for Watched {
    fn drop(&mut self) {
        self.0.write(DROPPED);
        self.1.store(true, Relaxed);
    }
}

type Shared = (HazardCell<Watched>, &'static Payload);

fn store(cell: &HazardCell<Watched>, payload: &'static Payload) {
    cell.replace(
        Some(Arc::new(Watched(payload, Box::leak(Box::default())))),
        &mut Retired::default(),
    );
}

/// Races `read` against a replacement, after which the old value must have been dropped.
fn check_against_replacement(read: fn(&Shared) -> Option<u32>) {
    let shared = (HazardCell::new(), Payload::permanent(1));
    store(&shared.0, shared.1);
    // A thread's first read takes the registry's lock, which would order it by itself.
    assert_eq!(read(&shared), Some(1));
    let (shared, (), seen) = race(shared, |(cell, _)| store(cell, Payload::permanent(2)), read);
    assert!(matches!(seen, None | Some(1 | 2)));
    assert_eq!(shared.1.read(), DROPPED);
}

#[test]
fn a_replaced_value_is_dropped_when_its_reader_has_finished_and_no_sooner() {
    check(|| check_against_replacement(|(cell, _)| Some(cell.load()?.0.read())));
}

#[test]
fn a_reader_that_has_run_out_of_slots_is_as_safe() {
    check(|| {
        check_against_replacement(|(cell, _)| {
            let outer = cell.load()?;
            let inner = cell.load()?;
            let (value, has_dropped) = (inner.0.read(), inner.1);
            drop(outer);
            // Loom cannot see an `Arc`'s count, so the payload is off limits from here on.
            loom::thread::yield_now();
            assert!(!has_dropped.load(Relaxed));
            Some(value)
        });
    });
}
