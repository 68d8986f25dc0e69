//! Strong and weak counts, used as `Id` and `Weak` use them.

use super::{Payload, race};
use crate::runtime::counts::Counts;
use crate::shim::check;

const ALIVE: u32 = 1;
const DROPPED: u32 = 2;
const FREED: u32 = 3;

struct Object {
    counts: Counts,
    value: Payload,
    /// Read by whoever touches the allocation, and written by whoever frees it.
    memory: Payload,
    has_dealloc: bool,
}

impl Object {
    fn new(strong: u32, weak: u32) -> Self {
        let counts = Counts::new();
        (1..strong).for_each(|_| counts.retain());
        (0..weak).for_each(|_| counts.retain_weak());
        Self { counts, value: Payload::new(ALIVE), memory: Payload::new(ALIVE), has_dealloc: false }
    }

    fn use_and_release(&self) {
        assert_eq!((self.memory.read(), self.value.read()), (ALIVE, ALIVE));
        if self.counts.release() {
            if self.has_dealloc {
                self.counts.begin_dying();
                assert!(!self.counts.has_escaped());
            }
            self.drop_value();
        }
    }

    fn drop_value(&self) {
        assert_eq!(self.value.read(), ALIVE);
        self.value.write(DROPPED);
        self.release_weak();
    }

    fn release_weak(&self) {
        assert_eq!(self.memory.read(), ALIVE);
        if self.counts.release_weak() {
            assert_eq!(self.value.read(), DROPPED);
            self.memory.write(FREED);
        }
    }

    /// Lets go of the weak reference first, which could make the other owner think itself alone.
    fn upgrade_and_use(&self) {
        let is_alive = self.counts.try_retain();
        self.release_weak();
        if is_alive {
            self.use_and_release();
        }
    }
}

fn ends_freed(object: Object, first: fn(&Object), second: fn(&Object)) {
    let (object, (), ()) = race(object, first, second);
    assert_eq!(object.memory.read(), FREED);
}

#[test]
fn one_of_two_owners_drops_the_value_after_both_have_used_it() {
    check(|| ends_freed(Object::new(2, 0), Object::use_and_release, Object::use_and_release));
}

#[test]
fn a_retain_that_races_a_release_keeps_the_value() {
    fn share(object: &Object) {
        object.counts.retain();
        object.use_and_release();
        object.use_and_release();
    }
    check(|| ends_freed(Object::new(2, 0), share, Object::use_and_release));
}

#[test]
fn memory_is_freed_once_after_the_value_and_the_last_weak_reference() {
    check(|| ends_freed(Object::new(1, 1), Object::release_weak, Object::use_and_release));
}

#[test]
fn an_upgrade_gets_a_live_value_or_fails() {
    check(|| ends_freed(Object::new(1, 1), Object::upgrade_and_use, Object::use_and_release));
}

#[test]
fn no_upgrade_succeeds_during_dealloc() {
    check(|| {
        let object = Object { has_dealloc: true, ..Object::new(1, 1) };
        ends_freed(object, Object::upgrade_and_use, Object::use_and_release);
    });
}

#[test]
fn a_reference_lent_from_dealloc_is_either_back_or_seen_to_have_escaped() {
    check(|| {
        let object = Object::new(1, 0);
        assert!(object.counts.release());
        object.counts.begin_dying();
        object.counts.retain();
        let finish = |object: &Object| (!object.counts.has_escaped()).then(|| object.drop_value());
        let (object, (), dropped) = race(object, Object::use_and_release, finish);
        assert_eq!(object.memory.read(), dropped.map_or(ALIVE, |()| FREED));
    });
}
