//! Classes, metaclasses and selectors.

use objrt::prelude::*;
use objrt_tests::vehicles::{Car, Vehicle};

#[test]
fn a_class_is_the_instance_of_its_metaclass() {
    let (class, metaclass) = (Car::class(), Car::class().metaclass());
    assert_eq!(class.class(), metaclass);
    assert_eq!(metaclass.name(), "Car");
    assert!(metaclass.is_metaclass() && !class.is_metaclass());
    assert_eq!(Id::<Car>::default().upcast::<Object>().class(), class);
}

#[test]
fn class_methods_are_the_instance_methods_of_the_metaclass() {
    let method = Car::class().class_method(sel!(habitat)).unwrap();
    assert_eq!(method.class(), Vehicle::class().metaclass());
    assert_eq!(Car::class().metaclass().instance_method(sel!(habitat)), Some(method));
    assert_eq!(Car::class().instance_method(sel!(habitat)), None);
}

#[test]
fn metaclasses_mirror_classes_and_end_at_the_root_class() {
    let ancestry = |class| std::iter::successors(Some(class), |class: &Class| class.superclass());
    let classes = [Car::class(), Vehicle::class(), Object::class()];
    let metaclasses = classes.map(Class::metaclass);
    assert!(ancestry(classes[0]).eq(classes));
    assert!(ancestry(metaclasses[0]).eq(metaclasses.into_iter().chain([Object::class()])));
    assert_eq!(metaclasses.map(Class::metaclass), [Object::class().metaclass(); 3]);
}

#[test]
fn a_class_runs_the_instance_methods_of_its_root_only() {
    assert_eq!(msg_send![Car::class(), description => String], "Car");
    assert_eq!(msg_send![Car::class().metaclass(), description => String], "Car");
    assert!(Car::class().responds_to(sel!(habitat)));
    assert!(!Car::class().responds_to(sel!(summary)));
    assert!(matches!(try_msg_send![Car::class(), summary], Err(SendError::Unrecognized { .. })));
}

#[test]
fn a_class_runs_the_instance_methods_of_a_second_root_without_fields() {
    #[objc_class(root)]
    struct Stem;

    #[objc_class]
    impl Stem {
        fn is_class(&self) -> bool {
            self.base.class().is_metaclass()
        }
    }

    #[objc_class(extends = Stem)]
    struct Leaf;

    assert!(msg_send![Leaf::class(), is_class => bool]);
}

#[test]
fn a_class_never_runs_a_root_method_that_reads_fields() {
    #[objc_class(root)]
    struct Box64 {
        value: u64,
    }

    #[objc_class]
    impl Box64 {
        fn value(&self) -> u64 {
            self.value
        }
    }

    for _ in 0..3 {
        assert!(try_msg_send![Box64::class(), value => u64].is_err());
    }
    assert!(Box64::class().downcast_ref::<Box64>().is_none());
}

#[test]
fn a_class_is_never_taken_for_a_root_that_needs_more_alignment() {
    #[objc_class(root)]
    #[repr(align(4096))]
    struct Page;

    assert!(Page::class().downcast_ref::<Page>().is_none());
}

#[test]
fn a_class_method_overrides_the_roots_instance_method_for_the_class_alone() {
    #[objc_class]
    #[derive(Default)]
    struct Vain;

    #[objc_class]
    impl Vain {
        #[selector("description")]
        fn boast() -> String {
            "the best class".into()
        }
    }

    for _ in 0..3 {
        assert_eq!(Vain::class().description(), "the best class");
        assert!(Id::<Vain>::default().description().starts_with("<Vain: "));
    }
}

#[test]
fn kinds_start_from_the_class_of_the_receiver() {
    let car = Id::<Car>::default();
    assert!(car.is_kind_of(Car::class()) && car.is_kind_of(Vehicle::class()));
    assert!(car.is_member_of(Car::class()) && !car.is_member_of(Vehicle::class()));
    assert!(!Id::<Vehicle>::default().is_kind_of(Car::class()));

    assert!(Object::class().is_kind_of(Object::class()));
    assert!(!Car::class().is_kind_of(Car::class()));
    assert!(Car::class().is_kind_of(Vehicle::class().metaclass()));
}

#[test]
fn a_class_can_be_held_as_an_object() {
    let held: Id<Object> = Car::class().retain();
    assert_eq!(held.as_class(), Some(Car::class()));
    assert_eq!(msg_send![held, habitat => String], "a Car goes anywhere");
    let weak = Id::downgrade(&held);
    assert!(held.downcast::<Car>().is_err());
    assert!(weak.upgrade().is_some());
}

#[test]
fn equal_names_are_one_selector() {
    assert_eq!(Sel::new(&["note", "level", ""].join(":")), sel!(note:level:));
    assert_ne!(sel!(note), sel!(note:));
}

#[test]
fn looking_a_name_up_does_not_register_it() {
    assert_eq!([Sel::lookup("onlyLookedUp"), Sel::lookup("onlyLookedUp")], [None, None]);
    let made = Sel::new("onlyLookedUp");
    assert_eq!(Sel::lookup("onlyLookedUp"), Some(made));
}
