//! Every change reaches warm caches, typed calls and other threads.

use std::sync::Barrier;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{note, notes};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{instance, name_of, returning, subclass};

#[objc_class]
#[derive(Default)]
struct Dial;

#[objc_class]
impl Dial {
    fn reading(&self) -> u32 {
        0
    }

    fn spare(&self) -> u32 {
        1
    }
}

fn reading(value: u32) -> Imp {
    imp!(|_: &Dial| -> u32 { value })
}

fn dial(class: Class) -> Id<Dial> {
    instance(class).downcast().unwrap()
}

/// By a typed call and by selector, twice, so that the second of each is warm.
fn readings(dial: &Dial) -> [u32; 4] {
    let send = || msg_send![dial, reading => u32];
    [dial.reading(), dial.reading(), send(), send()]
}

#[test]
fn another_thread_sees_each_kind_of_change_on_its_next_send() {
    let parent = subclass("Gauge", Dial::class());
    let class = subclass("FuelGauge", parent);
    let other = subclass("Meter", Dial::class());
    other.add_method(sel!(reading), reading(9)).unwrap();
    let object = dial(class);
    let changes: [(&(dyn Fn() -> bool + Sync), u32); 7] = [
        (&|| true, 0),
        (&|| parent.add_method(sel!(reading), reading(5)).is_ok(), 5),
        (&|| parent.replace_method(sel!(reading), reading(6)).is_ok(), 6),
        (&|| parent.exchange_methods(sel!(reading), sel!(spare)).is_ok(), 1),
        (&|| parent.remove_method(sel!(reading)).is_ok(), 0),
        (&|| class.set_superclass(other).is_ok(), 9),
        (&|| object.set_class(Dial::class()).is_ok(), 0),
    ];
    let turn = Barrier::new(2);
    let seen = thread::scope(|scope| {
        let reader = scope.spawn(|| {
            changes.map(|_| {
                turn.wait();
                let seen = readings(&object);
                turn.wait();
                seen
            })
        });
        let made = changes.map(|(change, _)| {
            let is_made = change();
            turn.wait();
            turn.wait();
            is_made
        });
        assert_eq!(made, [true; 7]);
        reader.join().unwrap()
    });
    assert_eq!(seen, changes.map(|(_, expected)| [expected; 4]));
}

#[test]
fn a_racing_sender_never_gets_an_answer_older_than_the_last_finished_change() {
    const LAST: u32 = 2_000;
    let class = subclass("Odometer", Dial::class());
    let (object, finished) = (dial(subclass("TripMeter", class)), AtomicU32::new(0));
    thread::scope(|scope| {
        scope.spawn(|| {
            for value in 1..=LAST {
                class.replace_method(sel!(reading), reading(value)).unwrap();
                finished.store(value, Ordering::Release);
            }
        });
        let mut least = 0;
        while least < LAST {
            least = finished.load(Ordering::Acquire);
            assert!(readings(&object).iter().all(|&seen| seen >= least));
        }
    });
}

#[test]
fn adding_a_method_ends_the_cached_misses_of_descendants_only() {
    let resolver = imp!(|class: Class, _: Sel| -> bool {
        note(class.name());
        false
    });
    let top = ClassBuilder::new("MissTop", Object::class());
    let top = top.class_method(sel!(resolveInstanceMethod:), resolver).register().unwrap();
    let middle = subclass("MissMiddle", top);
    let classes = [top, subclass("MissSibling", top), subclass("MissLeaf", middle)];
    let responses = || classes.map(|class| class.instances_respond_to(sel!(name)));
    assert_eq!(responses(), [false; 3]);
    assert_eq!(notes(), ["MissTop", "MissSibling", "MissLeaf"]);

    middle.add_method(sel!(name), returning("found")).unwrap();
    assert_eq!(responses(), [false, false, true]);
}

#[test]
fn a_method_added_to_a_root_reaches_its_warm_metaclasses() {
    let root = ClassBuilder::root("WarmRoot").register().unwrap();
    let class = subclass("WarmBranch", root);
    assert!(try_msg_send![class, name].is_err());
    root.add_method(sel!(name), returning("root")).unwrap();
    assert_eq!(name_of(&class), "root");
}

const CLASSES: usize = 5;

/// What five classes below `Dial` should be like: for each, its parent and its own `reading`.
#[derive(Default)]
struct Model([(Option<usize>, Option<u32>); CLASSES]);

impl Model {
    fn ancestry(&self, class: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(class), |&class| self.0[class].0)
    }

    fn reading(&self, class: usize) -> u32 {
        self.ancestry(class).find_map(|class| self.0[class].1).unwrap_or(0)
    }
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_run_of_changes_answers_as_a_plain_walk_of_the_tree_would(
        steps in prop::collection::vec((0..4_u8, 0..CLASSES, 0..CLASSES), 1..40),
    ) {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = || format!("Modelled{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let classes = [(); CLASSES].map(|()| subclass(name(), Dial::class()));
        let (objects, mut model) = (classes.map(dial), Model::default());
        for (value, (kind, a, b)) in (100..).zip(steps) {
            match kind {
                0 => {
                    classes[a].replace_method(sel!(reading), reading(value)).unwrap();
                    model.0[a].1 = Some(value);
                }
                1 => {
                    let was_own = model.0[a].1.take().is_some();
                    prop_assert_eq!(classes[a].remove_method(sel!(reading)).is_ok(), was_own);
                }
                2 => {
                    let is_cycle = model.ancestry(b).any(|class| class == a);
                    prop_assert_eq!(classes[a].set_superclass(classes[b]).is_err(), is_cycle);
                    if !is_cycle {
                        model.0[a].0 = Some(b);
                    }
                }
                _ => {
                    classes[a].set_superclass(Dial::class()).unwrap();
                    model.0[a].0 = None;
                }
            }
            for (index, object) in objects.iter().enumerate() {
                prop_assert_eq!(readings(object), [model.reading(index); 4]);
                let is_kind = model.ancestry(index).any(|class| class == a);
                prop_assert_eq!(object.is_kind_of(classes[a]), is_kind);
            }
        }
    }
}
