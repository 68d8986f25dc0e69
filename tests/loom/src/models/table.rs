//! The table under every cache: filling, growing and clearing it under a reader.

use loom::sync::atomic::{AtomicBool, Ordering};

use super::{Payload, race};
use crate::runtime::table::{Table, TableKey, TableKeys};
use crate::shim::check;

type Cache = Table<&'static Payload>;

/// Keys follow one another, so the `n`th has bucket `n` of a table that is large enough.
fn key(n: u32) -> TableKey {
    let keys = TableKeys::new();
    (0..n).map(|_| keys.next()).last().expect("keys count from 1")
}

fn fill(cache: &Cache, n: u32) {
    cache.set(key(n), Payload::permanent(n));
}

fn read(cache: &Cache, n: u32) -> Option<u32> {
    cache.get(key(n)).map(Payload::read)
}

fn holding(keys: &[u32]) -> Cache {
    let cache = Cache::new();
    keys.iter().for_each(|&n| fill(&cache, n));
    cache
}

/// A table that one more key will grow, which moves key 9 from bucket 1 to bucket 9.
fn nearly_full() -> Cache {
    holding(&[9, 2, 3, 4])
}

#[test]
fn the_first_fill_is_seen_whole_or_not_at_all() {
    check(|| {
        let (cache, (), seen) = race(Cache::new(), |cache| fill(cache, 1), |cache| read(cache, 1));
        assert!(matches!(seen, None | Some(1)));
        assert_eq!(read(&cache, 1), Some(1));
    });
}

#[test]
fn a_fill_that_collides_is_never_taken_for_its_neighbour() {
    check(|| {
        let fill_twice = |cache: &Cache| (0..2).for_each(|_| fill(cache, 9));
        let (cache, (), seen) = race(holding(&[1]), fill_twice, |cache| read(cache, 9));
        assert!(matches!(seen, None | Some(9)));
        assert_eq!([read(&cache, 1), read(&cache, 9)], [Some(1), Some(9)]);
    });
}

#[test]
fn a_replaced_value_is_the_old_one_or_the_whole_new_one() {
    check(|| {
        let replace = |cache: &Cache| cache.set(key(1), Payload::permanent(2));
        let peek = |cache: &Cache| cache.peek(key(1)).map(Payload::read);
        let (_, (), seen) = race(holding(&[1]), replace, peek);
        assert!(matches!(seen, Some(1 | 2)));
    });
}

#[test]
fn a_look_in_one_bucket_sees_no_key_without_its_value() {
    check(|| {
        let peek = |cache: &Cache| cache.peek(key(2)).map(Payload::read);
        let (_, (), seen) = race(holding(&[1]), |cache| fill(cache, 2), peek);
        assert!(matches!(seen, None | Some(2)));
    });
}

#[test]
fn a_cleared_value_does_not_come_back_with_its_key() {
    check(|| {
        let cache = holding(&[1]);
        cache.clear(key(1));
        let refill = |cache: &Cache| cache.set(key(1), Payload::permanent(2));
        let (_, (), seen) = race(cache, refill, |cache| read(cache, 1));
        assert!(matches!(seen, None | Some(2)));
    });
}

#[test]
fn growth_may_hide_an_entry_from_a_reader_but_not_from_one_that_locks() {
    check(|| {
        let find = |cache: &Cache| {
            let locked = || cache.find_locked(key(9), |_| true, || None).map(Payload::read);
            read(cache, 9).or_else(locked)
        };
        let (_, (), seen) = race(nearly_full(), |cache| fill(cache, 5), find);
        assert_eq!(seen, Some(9));
    });
}

#[test]
fn a_value_cleared_after_growth_does_not_live_on_in_the_old_array() {
    check(|| {
        let grow_and_clear = |(cache, is_done): &(Cache, AtomicBool)| {
            fill(cache, 5);
            cache.clear(key(9));
            is_done.store(true, Ordering::Release);
        };
        let look = |(cache, is_done): &(Cache, AtomicBool)| {
            (is_done.load(Ordering::Acquire), read(cache, 9))
        };
        let (_, (), seen) = race((nearly_full(), AtomicBool::new(false)), grow_and_clear, look);
        assert!(matches!(seen, (_, None) | (false, Some(9))));
    });
}

#[test]
fn threads_that_intern_one_name_get_one_value() {
    fn intern(cache: &Cache) -> *const Payload {
        let is_match = |payload: &Payload| payload.read() == 1;
        let make = || cache.find_locked(key(1), is_match, || Some(Payload::permanent(1)));
        cache.find(key(1), is_match).or_else(make).unwrap()
    }
    check(|| {
        let (_, first, second) = race(Cache::new(), intern, intern);
        assert_eq!(first, second);
    });
}

#[test]
fn growth_copies_a_racing_replacement_whole_or_not_at_all() {
    check(|| {
        let replace = |cache: &Cache| cache.set(key(2), Payload::permanent(20));
        let grow_and_read = |cache: &Cache| {
            fill(cache, 5);
            read(cache, 2)
        };
        let (_, (), seen) = race(nearly_full(), replace, grow_and_read);
        assert!(matches!(seen, Some(2 | 20)));
    });
}
