//! `Prop::update`, and what its closure may do.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier, Mutex};
use std::thread;
use std::time::Duration;

use objrt::prelude::*;
use objrt_tests::support::{Drops, note, notes, panic_message, sized};

#[objc_class]
#[derive(Default)]
struct Basket {
    #[property(readonly)]
    items: Prop<Vec<u32>>,
    #[property(readonly)]
    total: Prop<u32>,
    #[property]
    spare: Prop<Option<Id<Basket>>>,
    #[property(weak)]
    owner: Prop<Weak<Basket>>,
}

/// Each setter adds to what is there.
#[objc_class]
impl Basket {
    fn set_items(&self, more: Vec<u32>) {
        more.into_iter().for_each(|item| self.items.update(|items| items.push(item)));
    }

    fn set_total(&self, more: u32) {
        self.total.update(|total| *total += more);
    }
}

fn on_threads(count: usize, work: impl Fn(usize) + Sync) {
    let work = &work;
    thread::scope(|threads| (0..count).for_each(|index| _ = threads.spawn(move || work(index))));
}

#[test]
fn an_update_is_in_place_unless_the_value_is_lent() {
    static CLONES: AtomicUsize = AtomicUsize::new(0);
    struct Item;
    impl Clone for Item {
        fn clone(&self) -> Self {
            CLONES.fetch_add(1, Relaxed);
            Self
        }
    }

    let items = Prop::new(Vec::new());
    for count in 1..=100 {
        items.update(|items| items.push(Item));
        assert_eq!(items.with(Vec::len), count);
    }
    assert_eq!(CLONES.load(Relaxed), 0);
    items.with(|lent| {
        items.update(|own| own.push(Item));
        assert_eq!((lent.len(), items.with(Vec::len)), (100, 101));
    });
    assert_eq!(CLONES.load(Relaxed), 100);
}

#[test]
fn threads_lose_no_update_and_readers_see_none_half_made() {
    let (basket, rounds) = (Id::new(Basket::default()), sized(2_000, 50_000));
    on_threads(4, |_| {
        for _ in 0..rounds {
            basket.total.update(|total| *total += 1);
            basket.items.update(|items| {
                items.push(1);
                items.push(2);
            });
            assert_eq!(basket.items.with(|items| items.last().copied()), Some(2));
        }
    });
    assert_eq!((basket.total() as usize, basket.items().len()), (4 * rounds, 8 * rounds));
}

#[test]
fn objects_weak_references_and_unsendable_values_are_updated() {
    #[objc_class(unsendable)]
    #[derive(Default)]
    struct Local {
        #[property]
        shared: Prop<Vec<Rc<u8>>>,
    }

    let [basket, other] = [(); 2].map(|()| Id::new(Basket::default()));
    basket.spare.update(|spare| {
        *spare = Some(other.clone());
        assert!(basket.spare().is_none());
    });
    basket.owner.update(|owner| *owner = Id::downgrade(&other));
    assert!(basket.owner().unwrap().is_same_object(&other));
    assert!(basket.spare.update(Option::take).unwrap().is_same_object(&other));
    assert_eq!(Id::strong_count(&other), 1);

    let local = Id::new(Local::default());
    local.shared.update(|shared| shared.push(Rc::new(7)));
    assert_eq!(local.shared(), [Rc::new(7)]);
}

#[test]
fn a_panic_leaves_the_value_as_the_closure_left_it() {
    let basket = Id::new(Basket::default());
    let push = || {
        basket.items.update(|items| {
            items.push(1);
            basket.total.update(|total| {
                *total += 1;
                panic!("late")
            })
        })
    };
    assert_eq!(panic_message(push), "late");
    basket.items.with(|_| assert_eq!(panic_message(push), "late"));
    assert_eq!((basket.items(), basket.total()), (vec![1, 1], 2));
}

#[test]
fn a_clone_that_panics_leaves_the_value_as_it_was() {
    struct Unique(String);
    impl Clone for Unique {
        fn clone(&self) -> Self {
            panic!("unique")
        }
    }

    let prop = Prop::new(Unique("a".into()));
    prop.with(|_| assert_eq!(panic_message(|| prop.update(|own| own.0.clear())), "unique"));
    assert_eq!(prop.update(|own| own.0.clone()), "a");
}

#[test]
fn a_set_during_an_update_does_not_wait_and_is_the_later_write() {
    let (drops, total) = (Drops::default(), Prop::new(5));
    total.update(|own| {
        *own += 1;
        total.set(5);
    });
    assert_eq!(total.get(), 5);

    let tracked = Prop::new(vec![drops.track()]);
    tracked.update(|own| {
        on_threads(1, |_| tracked.set(Vec::new()));
        assert_eq!((own.len(), tracked.with(Vec::len), drops.count()), (1, 0, 0));
    });
    assert_eq!((tracked.with(Vec::len), drops.count()), (0, 1));
}

#[test]
fn the_closure_reads_the_old_value_if_there_is_one_and_cannot_update_it_again() {
    let (total, items) = (Prop::new(1), Prop::new(vec![1]));
    total.update(|own| *own = 10 + total.get());
    items.with(|_| items.update(|own| own.extend(items.get())));
    let messages = [
        panic_message(|| total.update(|_| total.update(|own| *own = 0))),
        panic_message(|| items.update(|_| items.update(Vec::clear))),
        panic_message(|| items.update(|_| drop(items.get()))),
    ];
    assert_eq!(messages[0], "cannot read or update a Prop<i32> while this thread is updating it");
    assert!(messages.iter().all(|text| text.ends_with("while this thread is updating it")));
    assert_eq!((total.get(), items.get()), (11, vec![1, 1]));
}

#[test]
fn the_drop_of_a_replaced_value_can_update_the_property() {
    #[derive(Clone)]
    struct Echo(bool);
    impl Drop for Echo {
        fn drop(&mut self) {
            if self.0 {
                PROP.with(|prop| prop.update(|_| note("updated")));
            }
        }
    }
    thread_local!(static PROP: Prop<Echo> = Prop::new(Echo(true)));

    PROP.with(|prop| prop.update(|_| prop.set(Echo(false))));
    assert_eq!(notes(), ["updated"]);
}

/// Has each of a circle of threads use the next list while it updates its own. Gives the lists'
/// lengths and the messages of any panics.
fn in_a_circle<const N: usize>(inner: fn(&Prop<Vec<u8>>)) -> ([usize; N], Vec<String>) {
    let lists = [(); N].map(|()| Prop::new(Vec::new()));
    let (all_inside, panics) = (Barrier::new(N), Mutex::new(Vec::new()));
    on_threads(N, |index| {
        let update = || {
            lists[index].update(|own| {
                own.push(0);
                all_inside.wait();
                inner(&lists[(index + 1) % N]);
            });
        };
        if let Err(payload) = catch_unwind(AssertUnwindSafe(update)) {
            panics.lock().unwrap().push(*payload.downcast::<String>().unwrap());
        }
    });
    (lists.map(|list| list.with(Vec::len)), panics.into_inner().unwrap())
}

#[test]
fn of_updates_that_would_wait_for_each_other_one_panics_and_the_rest_go_on() {
    let push: fn(&Prop<Vec<u8>>) = |list| list.update(|list| list.push(1));
    let (two, three) = (in_a_circle::<2>(push), in_a_circle::<3>(push));
    let reading = in_a_circle::<2>(|list| drop(list.get()));
    assert_eq!([two.0.iter().sum(), three.0.iter().sum::<usize>()], [3, 5]);
    assert_eq!(reading.0, [1, 1]);
    for panics in [two.1, three.1, reading.1] {
        assert_eq!(panics.len(), 1);
        assert!(panics[0].ends_with("while a thread that is waiting for this one is updating it"));
    }
}

#[test]
fn updates_can_set_each_others_properties() {
    assert_eq!(in_a_circle::<2>(|list| list.set(vec![1; 9])), ([9, 9], Vec::new()));
}

#[test]
fn observers_hear_the_updates_inside_a_setter_as_one_change() {
    let basket = Id::new(Basket::default());
    let _token =
        property!(Basket::items).observe(&basket, |_, old, new| note(format!("{old:?}>{new:?}")));
    basket.set_items(vec![1, 2]);
    basket.items.update(|items| items.push(3));
    basket.set_items(vec![4]);
    assert_eq!(notes(), ["[]>[1, 2]", "[1, 2, 3]>[1, 2, 3, 4]"]);
}

#[objc_class]
#[derive(Default)]
struct Label {
    #[property]
    text: Prop<String>,
}

#[test]
fn an_observed_set_waits_for_the_value_that_another_thread_is_updating() {
    let (label, begun) = (Id::new(Label::default()), Barrier::new(2));
    let _token = property!(Label::text).observe(&label, |_, old, new| note(format!("{old}>{new}")));
    thread::scope(|scope| {
        scope.spawn(|| {
            label.text.update(|text| {
                begun.wait();
                thread::sleep(Duration::from_millis(50));
                text.push('a');
            });
        });
        begun.wait();
        label.set_text("b".into());
    });
    assert_eq!((notes(), label.text()), (vec!["a>b".into()], "b".into()));
}

#[test]
fn an_observed_set_inside_an_update_reads_the_old_value_as_a_get_would() {
    let label = Id::new(Label { text: Prop::new("a".into()), ..Label::default() });
    let _token = property!(Label::text).observe(&label, |_, old, new| note(format!("{old}>{new}")));
    let set = || label.text.update(|_| label.set_text("b".into()));
    assert!(panic_message(set).starts_with("cannot read or update"));
    label.text.with(|_| set());
    assert_eq!((notes(), label.text()), (vec!["a>b".into()], "b".into()));
}

#[test]
fn observed_updates_from_many_threads_join_up_end_to_end() {
    let (basket, changes) = (Id::new(Basket::default()), Arc::new(Mutex::new(Vec::new())));
    let heard = changes.clone();
    let keep = move |_: &Basket, &old: &u32, &new: &u32| heard.lock().unwrap().push((old, new));
    let _token = property!(Basket::total).observe(&basket, keep);
    on_threads(3, |_| (0..500).for_each(|_| basket.set_total(1)));
    let mut changes = changes.lock().unwrap().clone();
    changes.sort_unstable();
    assert_eq!(changes, Vec::from_iter((0..1500).map(|old| (old, old + 1))));
}
