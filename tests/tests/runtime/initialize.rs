//! `#[initialize]` on one thread. `races` has the rest.

use objrt::prelude::*;
use objrt_tests::support::{note, notes, panic_message};

/// Declares `Parent`, whose initializer takes a note and runs the body, and `Child`, which has none.
macro_rules! family {
    ($(|$cls:ident| $body:expr)?) => {
        #[objc_class]
        #[derive(Default)]
        struct Parent;

        #[objc_class]
        impl Parent {
            #[initialize]
            fn initialize(cls: Class) {
                note(format!("initialize {cls}"));
                $((|$cls: Class| $body)(cls);)?
            }
            #[resolve_instance_method]
            fn resolve(_: Class, sel: Sel) -> bool {
                note(format!("resolve {sel}"));
                false
            }
            fn work(&self) {
                note("work");
            }
            fn plan() {
                note("plan");
            }
        }

        #[objc_class(extends = Parent)]
        #[derive(Default)]
        struct Child;
    };
}

#[test]
fn it_runs_once_for_each_class_ancestors_first_before_the_first_message() {
    family!();
    let child = Id::<Child>::default();
    note("placed");
    child.work();
    child.work();
    Parent::plan();
    assert_eq!(
        notes(),
        ["placed", "initialize Parent", "initialize Child", "work", "work", "plan"]
    );
}

#[test]
fn a_class_message_initializes_no_subclass() {
    family!();
    Child::class();
    Parent::plan();
    assert_eq!(notes(), ["initialize Parent", "plan"]);
    msg_send![Child::class(), plan];
    assert_eq!(notes(), ["initialize Child", "plan"]);
}

#[test]
fn sending_it_as_the_first_message_runs_it_twice() {
    family!();
    msg_send![Parent::class(), initialize];
    assert_eq!(notes(), ["initialize Parent"; 2]);
}

#[test]
fn it_can_be_replaced_like_any_method() {
    family!();
    let other = imp!(|cls: Class| note(format!("replacement {cls}")));
    Parent::class().metaclass().replace_method(sel!(initialize), other).unwrap();
    Parent::plan();
    assert_eq!(notes(), ["replacement Parent", "plan"]);
}

#[test]
fn finding_a_method_does_not_initialize_but_missing_one_does() {
    family!();
    assert!(Parent::class().instance_method(sel!(work)).is_some());
    assert!(Parent::class().class_method(sel!(plan)).is_some());
    assert!(notes().is_empty());
    assert!(Parent::class().instance_method(sel!(rest)).is_none());
    assert_eq!(notes(), ["initialize Parent", "resolve rest"]);
}

#[test]
fn a_weak_reference_initializes() {
    family!();
    _ = Id::downgrade(&Id::<Parent>::default());
    assert_eq!(notes(), ["initialize Parent"]);
}

#[test]
fn it_may_message_its_own_class_and_a_subclass() {
    family!(|cls| if cls == Parent::class() {
        Parent::plan();
        Id::<Child>::default().work();
    });
    Id::<Child>::default().work();
    assert_eq!(notes(), ["initialize Parent", "plan", "initialize Child", "work", "work"]);
}

#[test]
fn misses_are_cached_only_once_it_has_finished() {
    family!(|cls| (0..2).for_each(|_| assert!(!cls.instances_respond_to(sel!(early)))));
    let parent = Id::<Parent>::default();
    assert!(!parent.responds_to(sel!(late)) && !parent.responds_to(sel!(late)));
    assert_eq!(notes(), ["initialize Parent", "resolve early", "resolve early", "resolve late"]);
}

#[test]
fn the_first_message_finds_a_method_that_it_installs() {
    family!(|cls| {
        cls.replace_method(sel!(work), imp!(|_: &Parent| note("other work"))).unwrap();
    });
    Id::<Parent>::default().work();
    assert_eq!(notes(), ["initialize Parent", "other work"]);
}

#[test]
fn a_panic_reaches_the_sender_and_counts_as_finishing() {
    family!(|cls| assert!(cls != Parent::class(), "not today"));
    let child = Id::<Child>::default();
    assert_eq!(panic_message(|| child.work()), "not today");
    assert_eq!(notes(), ["initialize Parent"]);
    child.work();
    assert_eq!(notes(), ["initialize Child", "work"]);
}
