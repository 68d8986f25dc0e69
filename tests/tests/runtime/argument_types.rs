//! Which types a send may pass, and take back, for the ones that a method declares.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;

use objrt::prelude::*;
use objrt_tests::vehicles::{Car, Vehicle};

use crate::relay::relay;

type Forever = &'static str;

#[objc_class]
struct Garage;

#[objc_class]
impl Garage {
    fn inspect(vehicle: &Vehicle) -> u32 {
        vehicle.wheels()
    }
    fn maybe_inspect(vehicle: Option<&Vehicle>) -> Option<u32> {
        vehicle.map(Vehicle::wheels)
    }
    fn keep(object: Id<Object>) -> Id<Object> {
        object
    }
    fn maybe_keep(vehicle: Option<Id<Vehicle>>) -> bool {
        vehicle.is_some()
    }
    fn rebuild(vehicle: &mut Vehicle) {
        *vehicle = Vehicle::new("nobody");
    }
    fn scrap(_vehicle: Vehicle) {}
    fn assemble() -> Car {
        Car::default()
    }
    fn build() -> Id<Car> {
        Id::default()
    }
    fn measure(text: &str, items: &[u8]) -> usize {
        text.len() + items.len()
    }
    #[allow(clippy::ptr_arg)]
    fn measure_owners(text: &String, car: &Id<Car>) -> usize {
        text.len() + car.wheels() as usize
    }
    fn append(text: &mut String) {
        text.push('!');
    }
    fn count(items: Vec<String>) -> usize {
        items.len()
    }
    fn total(map: Rc<BTreeMap<u8, u8>>, adjust: Box<dyn Fn(u8) -> u8>) -> u8 {
        adjust(map.values().sum())
    }
    fn show(value: &dyn Display) -> String {
        value.to_string()
    }
    fn hoard(text: &'static str) -> &'static str {
        text
    }
    fn hoard_by_alias(text: Forever) -> Forever {
        text
    }
}

fn is_refused<T>(result: Result<T, SendError>) -> bool {
    matches!(result, Err(SendError::ArgumentType { .. }))
}

#[test]
fn objects_widen_to_their_superclasses() {
    let (garage, car) = (Garage::class(), Id::<Car>::default());
    for _ in 0..3 {
        assert_eq!(msg_send![garage, inspect: &car => u32], 4);
        assert_eq!(msg_send![garage, inspect: &*car => u32], 4);
        assert_eq!(msg_send![garage, maybe_inspect: Some(&car) => Option<u32>], Some(4));
        assert_eq!(msg_send![garage, maybe_inspect: None::<&Car> => Option<u32>], None);
        assert_eq!(msg_send![garage, keep: car.clone() => Id<Object>], car);
        assert!(msg_send![garage, maybe_keep: Some(car.clone()) => bool]);
        assert!(!msg_send![garage, maybe_keep: None::<Id<Car>> => bool]);
        assert_eq!(msg_send![garage, build => Id<Vehicle>].wheels(), 4);
    }
    assert_eq!(Id::strong_count(&car), 1);
}

#[test]
fn an_object_of_a_wider_type_is_checked_on_every_send() {
    let inspect = |object: &Object| try_msg_send![Garage::class(), inspect: object => u32];
    for _ in 0..3 {
        assert_eq!(inspect(&Id::<Car>::default()).unwrap(), 4);
        assert!(is_refused(inspect(&Id::<Object>::default())));
        assert!(is_refused(inspect(&Car::class())));
    }
}

#[test]
fn a_mutable_reference_does_not_widen() {
    assert!(is_refused(try_msg_send![Garage::class(), rebuild: &mut Car::default()]));
}

#[test]
fn a_class_by_value_does_not_widen() {
    let garage = Garage::class();
    let maker = relay(|inv| inv.set_result(Car::default()));
    for _ in 0..3 {
        assert!(is_refused(try_msg_send![garage, scrap: Car::default()]));
        assert_eq!(Id::new(msg_send![garage, assemble => Car]).wheels(), 4);
        for to in [&*garage, &maker] {
            let narrow = try_msg_send![to, assemble => Object];
            assert!(matches!(narrow, Err(SendError::ResultType { .. })));
        }
    }
    let wider = garage.metaclass().replace_method(sel!(scrap:), imp!(|_: Class, _: Object| ()));
    assert!(matches!(wider, Err(ClassError::WrongSignature { .. })));
}

#[test]
fn references_to_owners_fit_both_the_borrowed_type_and_the_owner() {
    let (text, items, car) = (String::from("abc"), vec![1_u8, 2], Id::<Car>::default());
    for _ in 0..3 {
        assert_eq!(msg_send![Garage::class(), measure: &text, items: &items => usize], 5);
        assert_eq!(msg_send![Garage::class(), measure_owners: &text, car: &car => usize], 7);
    }
}

#[test]
fn a_mutable_reference_is_reborrowed_and_written_through() {
    let text = &mut String::new();
    for _ in 0..3 {
        msg_send![Garage::class(), append: text];
    }
    assert_eq!(text, "!!!");
}

#[test]
fn the_way_of_passing_is_part_of_the_type() {
    let (garage, text) = (Garage::class(), String::new());
    assert!(is_refused(try_msg_send![garage, append: &text]));
    assert!(is_refused(try_msg_send![garage, append: text]));
    assert!(is_refused(try_msg_send![garage, count: &Vec::<String>::new()]));
    assert!(is_refused(try_msg_send![garage, inspect: None::<&Vehicle>]));
}

#[test]
fn any_static_type_passes_with_no_derive() {
    let map = Rc::new(BTreeMap::from([(1_u8, 2_u8), (3, 4)]));
    let adjust: Box<dyn Fn(u8) -> u8> = Box::new(|total| total + 1);
    assert_eq!(msg_send![Garage::class(), total: map, adjust: adjust => u8], 7);
    assert_eq!(msg_send![Garage::class(), show: &1.5 as &dyn Display => String], "1.5");
}

#[test]
fn an_argument_may_still_be_being_inferred() {
    let mut items = Vec::new();
    assert_eq!(msg_send![Garage::class(), count: items.clone() => usize], 0);
    items.push(String::new());
}

#[test]
fn a_short_borrow_never_reaches_a_static_parameter() {
    let (garage, short) = (Garage::class(), String::from("short"));
    assert_eq!([Garage::hoard("long"), Garage::hoard_by_alias("long")], ["long"; 2]);
    assert!(is_refused(try_msg_send![garage, hoard: short.as_str() => &'static str]));
    assert!(is_refused(try_msg_send![garage, hoard_by_alias: short.as_str() => Forever]));
}

#[test]
fn a_borrowed_trait_object_needs_no_written_lifetime() {
    #[objc_protocol]
    trait Prints {
        fn print(&self, title: Option<&dyn Display>, to: &mut dyn FnMut(&dyn Display));
    }

    #[objc_class]
    #[derive(Default)]
    struct Ticket;

    #[objc_class]
    impl Prints for Ticket {
        fn print(&self, title: Option<&dyn Display>, to: &mut dyn FnMut(&dyn Display)) {
            to(&format_args!("[{}]", title.unwrap()));
        }
    }

    let (ticket, (printer, lines)) = (Id::new(Ticket::default()), std::sync::mpsc::channel());
    ticket.print(Some(&"fare"), &mut move |line| printer.send(line.to_string()).unwrap());
    assert_eq!(lines.try_recv().unwrap(), "[fare]");

    let stamp = imp!(|_: &Ticket, mark: &(dyn Display + Send)| -> String { mark.to_string() });
    Ticket::class().add_method(sel!(stamp:), stamp).unwrap();
    assert_eq!(msg_send![ticket, stamp: &7 as &(dyn Display + Send) => String], "7");
}
