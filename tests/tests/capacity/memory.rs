//! Memory stays flat under churn.

use objrt::prelude::*;
use objrt_tests::support::{alone, sized};

use crate::{adding, instance, returning, subclass};

/// Room for a table to grow once. One byte a round is far more.
const SLACK: i64 = 4096;

#[track_caller]
fn assert_flat(round: impl Fn(usize)) {
    (0..100).for_each(&round);
    let usage = allocation_counter::measure(|| (0..sized(10_000, 1_000_000)).for_each(&round));
    assert!(usage.bytes_current < SLACK, "{} bytes were left behind", usage.bytes_current);
}

#[test]
fn swizzling() {
    alone(|| {
        let class = subclass("Swizzled", crate::Node::class());
        let object = instance(subclass("BelowSwizzled", class));
        class.add_method(sel!(spare), imp!(|_: &Object| -> usize { 1 })).unwrap();
        assert_flat(|round| {
            class.replace_method(sel!(number), returning(round)).unwrap();
            assert_eq!(object.number(), round);
            class.exchange_methods(sel!(number), sel!(spare)).unwrap();
            assert_eq!(object.number(), 1);
            class.exchange_methods(sel!(number), sel!(spare)).unwrap();
            class.remove_method(sel!(number)).unwrap();
        });
    });
}

#[test]
fn moving_classes_and_objects() {
    alone(|| {
        let [left, right, class] =
            ["Left", "Right", "Moved"].map(|name| subclass(name, crate::Node::class()));
        right.add_method(sel!(number), returning(1)).unwrap();
        let (below, mover) = (instance(class), instance(left));
        let _hook = adding(10).on(&mover).install().unwrap();
        assert_flat(|round| {
            let side = round % 2;
            class.set_superclass([left, right][side]).unwrap();
            mover.set_class([left, right][side]).unwrap();
            assert_eq!([below.number(), mover.number()], [side, side + 10]);
        });
    });
}

#[test]
fn hooking_a_class_and_its_short_lived_objects() {
    alone(|| {
        let class = subclass("Hooked", crate::Node::class());
        assert_flat(|round| {
            let object = instance(class);
            let _on_class = adding(1).in_class(class).install().unwrap();
            adding(round).on(&object).install().unwrap().keep();
            assert_eq!(object.number(), round + 1);
        });
    });
}
