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
        let old = *cell.exchange(VALUE).unwrap().get::<u32>().unwrap()[0];
        assert!(old == 0 || data[old as usize - 1].read() == 7);
        old
    }
    check(|| {
        let shared = (ValueCell::new(Some(0)), [Payload::new(0), Payload::new(0)]);
        let (shared, first, second) = race(shared, exchange::<1>, exchange::<2>);
        assert!(matches!((first, second, shared.0.get()), (0, 1, Some(2)) | (2, 0, Some(1))));
    });
}
