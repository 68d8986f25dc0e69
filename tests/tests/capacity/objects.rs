//! Questions about ancestry keep no memory, and an object takes any number of associated values.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{iter, thread};

use objrt::prelude::*;
use objrt_tests::support::{Drops, alone, sized};

use crate::{Node, instance, subclass};

#[objc_protocol]
trait Named {}

#[objc_protocol]
trait Titled: Named {}

/// `length` classes, each a subclass of the one before.
fn chain(name: &str, length: usize) -> Vec<Class> {
    let below = |above: &mut Class, level| {
        *above = subclass(format!("{name}{level}"), *above);
        Some(*above)
    };
    (0..length).scan(Node::class(), below).collect()
}

#[track_caller]
fn assert_agrees_with_superclasses(classes: &[Class]) {
    for &class in classes {
        let ancestry: Vec<_> = iter::successors(Some(class), |own| own.superclass()).collect();
        for &other in classes {
            assert_eq!(class.is_subclass_of(other), ancestry.contains(&other), "{class}, {other}");
        }
    }
}

#[test]
fn questions_about_ancestry_allocate_nothing() {
    let classes = chain("Asked", 300);
    let protocol = Protocol::of::<dyn Named>();
    classes[100].add_protocol(protocol);
    let usage = allocation_counter::measure(|| {
        for (level, class) in classes.iter().enumerate() {
            let ancestors = classes.iter().filter(|other| class.is_subclass_of(**other));
            assert_eq!(ancestors.count(), level + 1);
            assert_eq!(class.conforms_to(protocol), level >= 100);
        }
    });
    assert_eq!(usage.count_total, 0);
}

#[test]
fn a_deep_hierarchy_takes_memory_in_proportion() {
    alone(|| {
        let bytes_for = |name, depth| {
            let usage = allocation_counter::measure(|| {
                let classes = chain(name, depth);
                assert!(classes.iter().all(|class| classes[depth - 1].is_subclass_of(*class)));
                assert!(classes[1..].iter().all(|class| !classes[0].is_subclass_of(*class)));
            });
            usage.bytes_current
        };
        let depth = sized(5_000, 10_000);
        let (shallow, deep) = (bytes_for("Shallow", depth / 10), bytes_for("Deep", depth));
        // Ten times the classes, in lists that grow by doubling.
        assert!(deep < 25 * shallow, "{shallow} bytes, and then {deep}");
    });
}

#[test]
fn ancestry_follows_classes_that_move() {
    let (left, right) = (chain("LeftBranch", 70), chain("RightBranch", 70));
    let classes = left.iter().chain(&right).flat_map(|class| [*class, class.metaclass()]);
    let classes: Vec<_> = classes.chain([Object::class()]).collect();
    let (named, titled) = (Protocol::of::<dyn Named>(), Protocol::of::<dyn Titled>());
    right[40].add_protocol(titled);
    let object = instance(left[69]);

    for (moved, under, conforms) in [(5, 68, true), (37, 3, false), (38, 40, true), (69, 0, false)]
    {
        left[moved].set_superclass(right[under]).unwrap();
        assert_agrees_with_superclasses(&classes);
        assert!(object.is_kind_of(right[under]) && !object.is_kind_of(left[moved - 1]));
        assert_eq!([object.conforms_to(named), object.conforms_to(titled)], [conforms; 2]);
        assert_eq!(left[69].metaclass().conforms_to(named), conforms);
    }
}

#[test]
fn a_class_that_moves_never_loses_the_ancestors_that_stay() {
    let (above, below) = (chain("Fixed", 40), chain("Moving", 40));
    let is_done = AtomicBool::new(false);
    below[0].set_superclass(above[0]).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            let moves = above.iter().cycle().take(1_000);
            let has_moved = moves.map(|new| below[0].set_superclass(*new)).all(|old| old.is_ok());
            is_done.store(true, Ordering::Relaxed);
            assert!(has_moved);
        });
        while !is_done.load(Ordering::Relaxed) {
            assert!(below[39].is_subclass_of(above[0]) && below[39].is_subclass_of(below[0]));
        }
    });
}

fn keys<T>(count: usize) -> &'static [AssociatedKey<T>] {
    Vec::leak(iter::repeat_with(AssociatedKey::new).take(count).collect())
}

#[test]
fn one_object_takes_a_great_many_associated_values() {
    let (object, keys) = (Id::new(Object::new()), keys(sized(200_000, 1_000_000)));
    // Both threads add every key, so they race for each place.
    let add_all = || {
        for (number, key) in keys.iter().enumerate() {
            assert_eq!(object.associated_or_insert_with(key, || number), number);
        }
    };
    thread::scope(|scope| {
        scope.spawn(add_all);
        add_all();
    });
    assert!(keys.iter().enumerate().all(|(number, key)| object.associated(key) == Some(number)));
    object.clear_associated();
    assert!(keys.iter().all(|key| object.associated(key).is_none()));
}

#[test]
fn an_object_drops_each_of_many_associated_values() {
    let (object, drops) = (Id::new(Object::new()), Drops::default());
    keys(1_000).iter().for_each(|key| object.set_associated(key, drops.track()));
    assert_eq!(drops.count(), 0);
    drop(object);
    assert_eq!(drops.count(), 1_000);
}
