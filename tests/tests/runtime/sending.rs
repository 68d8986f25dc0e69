//! The ways to send a message, each of them cold and then warm.

use std::fmt::Debug;
use std::sync::Arc;

use objrt::prelude::*;
use objrt_tests::support::{note, notes, panic_message};
use objrt_tests::vehicles::{Car, Vehicle};

use crate::relay::{redirect, relay};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(128))]
struct Aligned(u8);

#[objc_class]
#[derive(Default)]
struct Machine;

#[objc_class]
impl Machine {
    #[allow(clippy::too_many_arguments)]
    fn mix(
        &self,
        a: u8,
        b: &str,
        c: f64,
        d: String,
        e: &mut Vec<u8>,
        f: Option<&u32>,
        g: (),
        h: [u64; 9],
        i: &[i16],
        j: u128,
        k: Aligned,
        l: &Vehicle,
    ) -> String {
        e.push(a);
        format!("{a} {b} {c} {d} {f:?} {g:?} {} {i:?} {j} {} {}", h[8], k.0, l.wheels())
    }

    fn large(&self, fill: u64) -> [u64; 100] {
        [fill; 100]
    }

    fn aligned(&self) -> Aligned {
        Aligned(3)
    }

    fn double(&self, x: i64) -> i64 {
        x * 2
    }
}

/// A machine, and an object for each way of forwarding to it.
fn every_route() -> [Id<Object>; 3] {
    let machine = Id::<Machine>::default();
    let (direct, redirected) = (machine.clone().upcast(), redirect(&machine).upcast());
    [direct, redirected, relay(move |inv| inv.invoke_with_target(&machine)).upcast()]
}

#[test]
fn twelve_arguments_arrive_by_every_route() {
    const TEXT: &str = "1 b 2.5 d Some(6) () 8 [9] 10 11 4";
    let (car, mut log) = (Id::<Car>::default(), Vec::new());
    let machine = Id::<Machine>::default();
    for to in every_route().iter().cycle().take(6) {
        let (d, k) = (String::from("d"), Aligned(11));
        let typed =
            machine.mix(1, "b", 2.5, d.clone(), &mut log, Some(&6), (), [8; 9], &[9], 10, k, &car);
        let sent = msg_send![
            to, mix: 1_u8, b: "b", c: 2.5, d: d, e: &mut log, f: Some(&6_u32), g: (),
            h: [8_u64; 9], i: &vec![9_i16], j: 10_u128, k: k, l: &car => String
        ];
        assert_eq!([typed, sent], [TEXT; 2]);
    }
    assert_eq!(log, [1; 12]);
}

#[test]
fn results_of_any_size_and_alignment_come_back_or_are_discarded() {
    for to in every_route().iter().cycle().take(6) {
        assert_eq!(msg_send![to, large: 7_u64 => [u64; 100]], [7; 100]);
        assert_eq!(msg_send![to, aligned => Aligned], Aligned(3));
        try_msg_send![to, large: 7_u64].unwrap();
        try_msg_send![to, aligned].unwrap();
    }
}

#[test]
fn anything_that_holds_an_object_is_a_receiver() {
    let machine = Id::<Machine>::default();
    let results = [
        msg_send![*machine, double: 1_i64 => i64],
        msg_send![&&machine, double: 1_i64 => i64],
        msg_send![Some(&machine), double: 1_i64 => i64],
        msg_send![Arc::new(machine.clone()), double: 1_i64 => i64],
        msg_send![Id::downgrade(&machine).upgrade(), double: 1_i64 => i64],
    ];
    assert_eq!(results, [2; 5]);
}

#[test]
fn the_receiver_and_arguments_are_evaluated_once_in_order() {
    fn noting<T>(name: &str, value: T) -> T {
        note(name);
        value
    }
    let sum = relay(|inv| inv.set_result(inv.arg::<i32>(0)? + inv.arg::<i32>(1)?));
    assert_eq!(msg_send![noting("to", &sum), add: noting("a", 1), to: noting("b", 2) => i32], 3);
    assert_eq!(notes(), ["to", "a", "b"]);
}

#[test]
fn none_gives_the_default_of_the_result() {
    let nobody: Option<Id<Machine>> = None;
    msg_send![nobody, anything: "at all"];
    assert_eq!(msg_send![nobody, double: 1_i64 => i64], 0);
    assert_eq!(msg_send![nobody, aligned => Aligned], Aligned(0));
    assert_eq!(msg_send![nobody, friend => Option<Id<Car>>], None);
    assert_eq!(msg_send![None::<Class>, name => String], "");
}

#[test]
fn none_cannot_make_a_result_without_a_default() {
    #[derive(Debug)]
    struct Unique;

    let nobody: Option<&Object> = None;
    let error = try_msg_send![nobody, make => Unique].unwrap_err();
    assert!(matches!(error, SendError::MissingTrait { name: "Default", .. }));
    assert!(panic_message(|| msg_send![nobody, make => Unique]).contains("`Unique: Default`"));
}

#[test]
fn one_site_serves_many_classes() {
    let vehicles: [Id<Vehicle>; 2] = [Id::default(), Id::<Car>::default().upcast()];
    let wheels = vehicles.iter().cycle().take(6).map(|to| msg_send![to, numberOfWheels => u32]);
    assert_eq!(wheels.collect::<Vec<_>>(), [0, 4, 0, 4, 0, 4]);
}

#[test]
fn a_site_in_a_generic_fn_checks_each_instantiation() {
    fn double<A: 'static, R: Debug + 'static>(to: &Object, x: A) -> Result<R, SendError> {
        try_msg_send![to, double: x => R]
    }
    let machine = Id::<Machine>::default();
    for _ in 0..3 {
        assert_eq!(double::<i64, i64>(&machine, 4).unwrap(), 8);
        assert!(matches!(double::<u8, i64>(&machine, 4), Err(SendError::ArgumentType { .. })));
        assert!(matches!(double::<i64, String>(&machine, 4), Err(SendError::ResultType { .. })));
    }
}

#[test]
fn a_generic_site_takes_the_default_of_each_result() {
    fn ask_nobody<R: Default + 'static>() -> R {
        msg_send![None::<Class>, anything => R]
    }
    #[derive(Debug, Default, PartialEq)]
    struct First(u8);
    #[derive(Debug, Default, PartialEq)]
    struct Second(u8);

    assert_eq!((ask_nobody(), ask_nobody()), (First(0), Second(0)));
}

#[test]
fn a_class_keeps_thousands_of_methods_apart() {
    #[objc_class]
    #[derive(Default)]
    struct Crowd;

    let selectors: Vec<Sel> = (0..3000).map(|n| Sel::new(&format!("member{n}"))).collect();
    for (n, &sel) in selectors.iter().enumerate() {
        Crowd::class().add_method(sel, imp!(|_: &Crowd| -> usize { n })).unwrap();
    }
    let crowd = Id::<Crowd>::default();
    for (n, &sel) in selectors.iter().enumerate().cycle().take(2 * selectors.len()) {
        let crowd = crowd.clone();
        let renamer = relay(move |inv| {
            inv.set_selector(sel);
            inv.invoke_with_target(&crowd)
        });
        assert_eq!(msg_send![renamer, ask => usize], n);
    }
}
