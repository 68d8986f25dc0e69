//! Overrides and `super`, with the superclasses in another crate.

use objrt::prelude::*;
use objrt_tests::support::{note, notes, panic_message};
use objrt_tests::vehicles::{Car, Vehicle};

#[objc_class(extends = Car)]
struct Truck {
    axles: u32,
}

#[objc_class]
impl Truck {
    #[overrides]
    #[selector("numberOfWheels")]
    fn wheels(&self) -> u32 {
        super.wheels() + 2 * self.axles
    }

    /// Private in `Vehicle`.
    #[overrides]
    fn noun(&self) -> String {
        format!("heavy {}", super.noun())
    }

    fn habitat() -> String {
        super.habitat() + ", slowly"
    }

    fn honk(&self) -> String {
        "toot".into()
    }

    fn wheels_as_a_car(&self) -> u32 {
        msg_send![super, numberOfWheels => u32]
    }

    #[dealloc]
    fn unload(&self) {
        note("Truck");
    }
}

#[objc_class(extends = Truck)]
struct Tanker;

fn truck() -> Truck {
    Truck { base: Car { base: Vehicle::new("Ann") }, axles: 3 }
}

#[test]
fn calls_on_self_in_a_superclass_reach_overrides() {
    let (plain, truck) = (Id::new(Vehicle::new("Bo")), Id::new(truck()));
    for _ in 0..3 {
        assert_eq!(truck.summary(), "Ann's heavy vehicle on 10 wheels");
        assert_eq!(plain.summary(), "Bo's vehicle on 0 wheels");
    }
}

#[test]
fn every_static_type_reaches_the_same_override() {
    let truck = Id::new(truck());
    let (car, vehicle): (&Car, &Vehicle) = (&truck, &truck);
    for _ in 0..3 {
        assert_eq!([truck.wheels(), car.wheels(), vehicle.wheels()], [10; 3]);
        assert_eq!(truck.base.base.wheels(), 10);
        assert_eq!(msg_send![vehicle, numberOfWheels => u32], 10);
    }
}

#[test]
fn super_starts_above_the_defining_class_whatever_the_receiver() {
    let tanker = Id::new(Tanker { base: truck() });
    for _ in 0..3 {
        assert_eq!((tanker.wheels(), tanker.wheels_as_a_car()), (10, 4));
    }
}

#[test]
fn super_in_a_class_method_keeps_the_receiving_class() {
    assert_eq!(Vehicle::habitat(), "a Vehicle goes anywhere");
    assert_eq!(Truck::habitat(), "a Truck goes anywhere, slowly");
    assert_eq!(msg_send![Car::class(), habitat => String], "a Car goes anywhere");
    assert_eq!(msg_send![Tanker::class(), habitat => String], "a Tanker goes anywhere, slowly");
}

#[test]
fn a_subclass_implements_a_declared_method() {
    assert_eq!(Id::new(truck()).upcast::<Vehicle>().honk(), "toot");
    assert!(!Id::<Car>::default().responds_to(sel!(honk)));
}

#[test]
fn dealloc_hooks_run_across_crates() {
    drop(Id::new(Tanker { base: truck() }).upcast::<Object>());
    assert_eq!(notes(), ["Truck", "Vehicle"]);
}

#[test]
fn a_selector_alone_overrides() {
    #[objc_class(extends = Vehicle)]
    #[derive(Default)]
    struct Bicycle;

    #[objc_class]
    impl Bicycle {
        #[selector("numberOfWheels")]
        fn tyres(&self) -> u32 {
            2 + msg_send![super, numberOfWheels => u32]
        }
    }

    let bicycle = Id::<Bicycle>::default();
    assert_eq!([bicycle.wheels(), bicycle.wheels()], [2, 2]);
}

#[test]
fn an_override_by_selector_with_other_types_makes_typed_calls_fail() {
    #[objc_class(extends = Vehicle)]
    #[derive(Default)]
    struct Raft;

    #[objc_class]
    impl Raft {
        #[selector("numberOfWheels")]
        fn excuse(&self) -> String {
            "none".into()
        }
    }

    let raft = Id::<Raft>::default();
    for _ in 0..3 {
        assert_eq!(raft.excuse(), "none");
        assert!(panic_message(|| raft.wheels()).contains("expected `u32`, found `String`"));
    }
}

#[test]
fn super_passes_the_selector_on() {
    #[objc_class]
    #[derive(Default)]
    struct Teller;

    #[objc_class]
    impl Teller {
        fn tell(&self, #[cmd] sel: Sel) -> Sel {
            sel
        }
    }

    #[objc_class(extends = Teller)]
    #[derive(Default)]
    struct Reteller;

    #[objc_class]
    impl Reteller {
        fn tell(&self) -> Sel {
            super.tell()
        }
    }

    let reteller = Id::<Reteller>::default();
    assert_eq!([reteller.tell(), reteller.tell()], [sel!(tell); 2]);
}

#[test]
fn super_sees_methods_that_are_added_or_replaced_later() {
    #[objc_class]
    #[derive(Default)]
    struct Top;

    #[objc_class]
    impl Top {
        fn level(&self) -> u8 {
            1
        }
    }

    #[objc_class(extends = Top)]
    #[derive(Default)]
    struct Middle;

    #[objc_class(extends = Middle)]
    #[derive(Default)]
    struct Bottom;

    #[objc_class]
    impl Bottom {
        fn level(&self) -> u8 {
            super.level() * 10 + msg_send![super, level => u8]
        }
    }

    let bottom = Id::<Bottom>::default();
    assert_eq!([bottom.level(), bottom.level()], [11, 11]);
    Top::class().replace_method(sel!(level), imp!(|_: &Top| -> u8 { 2 })).unwrap();
    assert_eq!([bottom.level(), bottom.level()], [22, 22]);
    Middle::class().add_method(sel!(level), imp!(|_: &Middle| -> u8 { 3 })).unwrap();
    assert_eq!([bottom.level(), bottom.level()], [33, 33]);
}

#[test]
fn a_missed_super_send_resolves_in_the_superclass_and_forwards_to_the_receiver() {
    #[objc_class]
    #[derive(Default)]
    struct Elder;

    #[objc_class]
    impl Elder {
        #[resolve_instance_method]
        fn resolve(cls: Class, sel: Sel) -> bool {
            note(format!("{cls} resolves {sel}"));
            false
        }
    }

    #[objc_class(extends = Elder)]
    #[derive(Default)]
    struct Heir;

    #[objc_class]
    impl Heir {
        fn ask(&self) -> u8 {
            msg_send![super, ask => u8]
        }

        #[forward_invocation]
        fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
            note(format!("{inv} is forwarded"));
            inv.set_result(5_u8)
        }
    }

    assert_eq!(Id::<Heir>::default().ask(), 5);
    assert_eq!(notes(), ["Elder resolves ask", "-[Heir ask] is forwarded"]);
}
