//! The models, a file for each protocol.

mod ancestry;
mod binding;
mod counts;
mod hazard;
mod route;
mod table;
mod tiers;
mod value_cell;

use std::rc::Rc;

use loom::cell::Cell;

/// Plain memory. Loom fails the run if two accesses to it, one a write, are not ordered.
pub struct Payload(Cell<u32>);

// SAFETY: loom runs one thread at a time, and reports what would be a race.
unsafe impl Sync for Payload {}

impl Payload {
    fn new(value: u32) -> Self {
        let payload = Self(Cell::new(0));
        payload.write(value);
        payload
    }

    fn permanent(value: u32) -> &'static Self {
        Box::leak(Box::new(Self::new(value)))
    }

    fn read(&self) -> u32 {
        self.0.get()
    }

    fn write(&self, value: u32) {
        self.0.set(value);
    }
}

/// Runs two threads over `shared`, and gives it back with their results.
fn race<S: 'static, A: 'static, B>(
    shared: S,
    first: fn(&S) -> A,
    second: fn(&S) -> B,
) -> (Rc<S>, A, B) {
    let shared = Rc::new(shared);
    let own = shared.clone();
    let thread = loom::thread::spawn(move || first(&own));
    let second = second(&shared);
    (shared, thread.join().unwrap(), second)
}
