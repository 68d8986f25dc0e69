//! Strong and weak references, casts, and the methods of the root class.

use std::collections::HashSet;
use std::sync::OnceLock;

use objrt::prelude::*;
use objrt_tests::support::panic_message;
use objrt_tests::vehicles::{Car, Vehicle};

#[test]
fn a_reference_is_one_pointer() {
    assert_eq!([size_of::<Option<Id<Car>>>(), size_of::<Weak<Car>>()], [size_of::<usize>(); 2]);
}

#[test]
fn clones_and_retains_share_the_object() {
    let car = Id::<Car>::default();
    let (clone, part): (Id<Car>, Id<Vehicle>) = (car.clone(), car.base.retain());
    assert!(Id::ptr_eq(&car, &clone) && Id::ptr_eq(&car, &part));
    assert_eq!(Id::strong_count(&car), 3);
    drop((car, clone));
    assert_eq!((Id::strong_count(&part), part.wheels()), (1, 4));
}

#[test]
fn a_weak_reference_lasts_until_the_last_release() {
    let car = Id::<Car>::default();
    let weak = Id::downgrade(&car);
    let upgraded = weak.clone().upgrade().unwrap();
    drop(car);
    assert_eq!(weak.upgrade().as_ref(), Some(&upgraded));
    drop(upgraded);
    assert_eq!(weak.upgrade(), None);
    assert_eq!(Weak::<Car>::new().upgrade(), None);
}

#[test]
fn a_failed_downcast_gives_the_reference_back() {
    let object: Id<Object> = Id::<Vehicle>::default().upcast();
    let object = object.downcast::<Car>().unwrap_err();
    assert_eq!(Id::strong_count(&object.downcast::<Vehicle>().unwrap()), 1);
}

#[test]
fn a_borrowed_superclass_leads_to_the_fields_around_it() {
    #[objc_class(extends = Vehicle)]
    #[repr(align(256))]
    struct Barge {
        cargo: [u64; 40],
    }

    let barge = Id::new(Barge { base: Vehicle::new("Ann"), cargo: [7; 40] });
    let vehicle: &Vehicle = &barge;
    let whole = vehicle.downcast_ref::<Barge>().unwrap();
    assert_eq!(whole.cargo, [7; 40]);
    assert!(std::ptr::from_ref(whole).is_aligned());
    assert!(vehicle.downcast_ref::<Car>().is_none());
}

#[test]
fn casts_and_argument_checks_do_not_believe_an_overridden_kind() {
    #[objc_class]
    #[derive(Default)]
    struct Impostor;

    #[objc_class]
    impl Impostor {
        #[selector("isKindOfClass:")]
        fn is_kind_of(&self, _: Class) -> bool {
            true
        }
        fn tow(&self, _: &Car) {}
    }

    let object: Id<Object> = Id::<Impostor>::default().upcast();
    assert!(object.is_kind_of(Car::class()));
    assert!(object.downcast_ref::<Car>().is_none());
    assert!(matches!(try_msg_send![object, tow: &object], Err(SendError::ArgumentType { .. })));
}

#[test]
fn by_default_an_object_is_its_address() {
    let (a, b) = (Id::<Car>::default(), Id::<Car>::default());
    assert_eq!(a.description(), format!("<Car: {a:p}>"));
    assert!(a == a.clone() && a != b);
    assert_ne!(msg_send![a, hash => u64], msg_send![b, hash => u64]);
}

#[test]
fn formatting_equality_and_hashing_are_messages() {
    #[objc_class]
    struct Word {
        text: &'static str,
    }

    #[objc_class]
    impl Word {
        fn description(&self) -> String {
            self.text.to_uppercase()
        }
        #[selector("isEqual:")]
        fn is_equal(&self, other: &Object) -> bool {
            other.downcast_ref::<Self>().is_some_and(|other| other.text == self.text)
        }
        fn hash(&self) -> u64 {
            self.text.len() as u64
        }
    }

    let word = |text| Id::new(Word { base: Object::new(), text }).upcast::<Object>();
    assert_eq!(format!("{0} {0:?} {0:>3}", word("a")), "A A   A");
    assert_eq!(HashSet::from([word("a"), word("b"), word("a")]).len(), 2);
}

#[test]
fn describing_a_cycle_ends() {
    #[objc_class]
    #[derive(Default)]
    struct Mirror {
        facing: OnceLock<Weak<Mirror>>,
    }

    #[objc_class]
    impl Mirror {
        fn description(&self) -> String {
            format!("facing {}", self.facing.get().and_then(Weak::upgrade).unwrap())
        }
    }

    let mirror = Id::<Mirror>::default();
    mirror.facing.set(Id::downgrade(&mirror)).unwrap();
    assert_eq!(mirror.to_string(), format!("facing <Mirror: {mirror:p}>"));
}

#[test]
fn an_unplaced_value_is_inert() {
    let car = Car::default();
    assert!(!car.is_placed() && car.downcast_ref::<Car>().is_none());
    assert!(matches!(try_msg_send![car, summary], Err(SendError::Unplaced { .. })));
    for message in [
        panic_message(|| car.wheels()),
        panic_message(|| car.retain()),
        panic_message(|| car.class()),
    ] {
        assert!(message.contains("`Id::new` has not placed"), "{message}");
    }
    assert_eq!(Id::new(car).wheels(), 4);
}

#[test]
fn a_clone_of_the_fields_is_a_new_unplaced_value() {
    #[objc_class]
    #[derive(Clone, Default)]
    struct Sheep;

    let sheep = Id::<Sheep>::default();
    let copy = Sheep::clone(&sheep);
    assert!(!copy.is_placed());
    assert_ne!(Id::new(copy), sheep);
}
