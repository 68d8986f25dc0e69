//! The storage of properties and associated values.

use super::{Payload, race};
use crate::runtime::cell::ValueCell;
use crate::shim::check;

fn read(cell: &ValueCell<Payload>) -> Option<u32> {
    cell.with(Payload::read)
}

#[test]
fn a_reader_gets_the_old_value_or_the_whole_new_one() {
    check(|| {
        let cell = ValueCell::new(Some(Payload::new(1)));
        let (cell, (), seen) = race(cell, |cell| cell.set(Some(Payload::new(2))), read);
        assert!(matches!(seen, Some(1 | 2)));
        assert_eq!(read(&cell), Some(2));
    });
}

#[test]
fn threads_that_fill_a_cell_agree_on_its_value() {
    fn fill<const VALUE: u32>(cell: &ValueCell<Payload>) -> Option<u32> {
        cell.fill(Payload::new(VALUE));
        read(cell)
    }
    check(|| {
        let (_, first, second) = race(ValueCell::new(None), fill::<1>, fill::<2>);
        assert!(first.is_some() && first == second);
    });
}

#[test]
fn a_scalar_publishes_what_was_written_before_it() {
    fn publish_over(old: Option<u32>) {
        let write = |(cell, data): &(ValueCell<u32>, Payload)| {
            data.write(7);
            cell.set(Some(2));
        };
        let look = |(cell, data): &(ValueCell<u32>, Payload)| {
            cell.get().filter(|&value| value != 1).map(|value| (value, data.read()))
        };
        let (_, (), seen) = race((ValueCell::new(old), Payload::new(0)), write, look);
        assert!(matches!(seen, None | Some((2, 7))));
    }
    check(|| publish_over(None));
    check(|| publish_over(Some(1)));
}

#[test]
fn a_removal_publishes_what_was_written_before_it() {
    check(|| {
        let remove = |(cell, data): &(ValueCell<u32>, Payload)| {
            data.write(7);
            cell.set(None);
        };
        let look =
            |(cell, data): &(ValueCell<u32>, Payload)| cell.get().unwrap_or_else(|| data.read());
        let (_, (), seen) = race((ValueCell::new(Some(1)), Payload::new(0)), remove, look);
        assert!(matches!(seen, 1 | 7));
    });
}

#[test]
fn filling_never_overwrites_a_scalar_that_another_thread_sets() {
    check(|| {
        let fill = |cell: &ValueCell<u32>| {
            cell.fill(1);
            cell.get()
        };
        let set = |cell: &ValueCell<u32>| {
            cell.set(Some(2));
            cell.get()
        };
        let (cell, filled, set) = race(ValueCell::new(None), fill, set);
        assert!(matches!((filled, set, cell.get()), (Some(1 | 2), Some(2), Some(2))));
    });
}

#[test]
fn exchanges_join_up_and_publish_what_was_written_before_them() {
    fn exchange<const VALUE: u32>((cell, data): &(ValueCell<u32>, [Payload; 2])) -> u32 {
        data[VALUE as usize - 1].write(7);
        let old = *cell.exchange(VALUE).get::<u32>().unwrap()[0];
        assert!(old == 0 || data[old as usize - 1].read() == 7);
        old
    }
    check(|| {
        let shared = (ValueCell::new(Some(0)), [Payload::new(0), Payload::new(0)]);
        let (shared, first, second) = race(shared, exchange::<1>, exchange::<2>);
        assert!(matches!((first, second, shared.0.get()), (0, 1, Some(2)) | (2, 0, Some(1))));
    });
}

/// It has something to drop, so an update works on it in place.
struct List(Box<Payload>);

impl Clone for List {
    fn clone(&self) -> Self {
        Self(Box::new(Payload::new(self.0.read())))
    }
}

fn list(value: u32) -> Option<List> {
    Some(List(Box::new(Payload::new(value))))
}

fn length(cell: &ValueCell<List>) -> Option<u32> {
    cell.with(|list| list.0.read())
}

/// Gives the old length.
fn push(cell: &ValueCell<List>) -> Option<u32> {
    let push = |list: &mut List| {
        let old = list.0.read();
        list.0.write(old + 1);
        old
    };
    cell.update(push, None)
}

#[test]
fn updates_in_place_take_turns() {
    check(|| {
        let (cell, first, second) = race(ValueCell::new(list(0)), push, push);
        assert!(matches!((first, second), (Some(0), Some(1)) | (Some(1), Some(0))));
        assert_eq!(length(&cell), Some(2));
    });
}

#[test]
fn a_reader_sees_all_of_an_update_or_none() {
    // Loom cannot see an `Arc`'s count, which orders a reader before a later update in place. So
    // the payload is only for the reader that comes after the update.
    type Cell = ValueCell<(Vec<u32>, &'static Payload)>;
    check(|| {
        let update = |cell: &Cell| {
            let push = |(items, data): &mut (Vec<u32>, &Payload)| {
                data.write(7);
                items.push(1);
            };
            cell.update(push, None)
        };
        let look = |cell: &Cell| cell.with(|(items, data)| items.first().map(|_| data.read()));
        let (_, _, seen) =
            race(ValueCell::new(Some((Vec::new(), Payload::permanent(0)))), update, look);
        assert!(matches!(seen, Some(None | Some(7))));
    });
}

#[test]
fn a_set_comes_before_an_update_in_place_or_after_it() {
    check(|| {
        let (cell, old, ()) = race(ValueCell::new(list(0)), push, |cell| cell.set(list(10)));
        assert!(matches!((old, length(&cell)), (Some(0), Some(10)) | (Some(10), Some(11))));
    });
}

#[test]
fn an_exchange_gets_the_value_from_before_an_update_in_place_or_after_it() {
    type Cell = ValueCell<Vec<u32>>;
    check(|| {
        let push = |cell: &Cell| cell.update(|items| items.push(1), None);
        let exchange = |cell: &Cell| cell.exchange(vec![9]).get::<Vec<u32>>().unwrap()[0].clone();
        let (cell, _, old) = race(ValueCell::new(Some(Vec::new())), push, exchange);
        let new = cell.with(Vec::clone).unwrap();
        assert!(matches!((&old[..], &new[..]), ([1], [9]) | ([], [9, 1])));
    });
}

fn increment(cell: &ValueCell<u32>) -> Option<u32> {
    cell.update(|value| std::mem::replace(value, *value + 1), None)
}

#[test]
fn no_update_of_a_scalar_is_lost() {
    check(|| {
        let (cell, first, second) = race(ValueCell::new(Some(0)), increment, increment);
        assert!(first != second && cell.get() == Some(2));
    });
}

#[test]
fn an_update_never_overwrites_a_scalar_that_it_did_not_read_and_publishes_its_own() {
    check(|| {
        // Loom lets a plain store fall between the read and the write of a compare-and-swap, as no
        // processor does. An exchange misses a claim in the same way as a set.
        let (cell, old, _) = race(ValueCell::new(Some(0)), increment, |cell| cell.exchange(10));
        assert!(matches!((old, cell.get()), (Some(0), Some(10)) | (Some(10), Some(11))));
    });
    check(|| {
        let update = |(cell, data): &(ValueCell<u32>, Payload)| {
            data.write(7);
            increment(cell)
        };
        let look =
            |(cell, data): &(ValueCell<u32>, Payload)| cell.get() == Some(0) || data.read() == 7;
        assert!(race((ValueCell::new(Some(0)), Payload::new(0)), update, look).2);
    });
}
