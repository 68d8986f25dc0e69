//! `imp!`, `Imp::from_invocation` and `add_method`.

use std::sync::atomic::{AtomicU32, Ordering};

use objrt::prelude::*;
use objrt_tests::support::Drops;
use objrt_tests::vehicles::{Car, Vehicle};

#[test]
fn a_closure_keeps_its_state_until_it_is_replaced() {
    #[objc_class]
    #[derive(Default)]
    struct Turnstile;

    let (class, drops) = (Turnstile::class(), Drops::default());
    let (turns, tracked) = (AtomicU32::new(0), drops.track());
    let turn = imp!(|_: &Turnstile| -> u32 {
        let _captured = &tracked;
        turns.fetch_add(1, Ordering::Relaxed)
    });
    class.add_method(sel!(turn), turn).unwrap();
    let turn = || msg_send![Id::<Turnstile>::default(), turn => u32];
    assert_eq!(([turn(), turn(), turn()], drops.count()), ([0, 1, 2], 0));
    class.replace_method(sel!(turn), imp!(|_: &Object| -> u32 { 9 })).unwrap();
    assert_eq!((turn(), drops.count()), (9, 1));
}

#[test]
fn a_closure_may_remove_itself_while_it_runs() {
    #[objc_class]
    #[derive(Default)]
    struct Match;

    let flame = String::from("flame");
    let strike = imp!(|this: &Match, #[cmd] sel: Sel| -> String {
        this.class().remove_method(sel).unwrap();
        flame.clone()
    });
    Match::class().add_method(sel!(strike), strike).unwrap();
    let strike = || try_msg_send![Id::<Match>::default(), strike => String].ok();
    assert_eq!([strike(), strike()], [Some("flame".into()), None]);
}

#[test]
fn one_over_an_invocation_fits_every_class_and_selector() {
    #[objc_class]
    #[derive(Default)]
    struct Sink;

    let show = Imp::from_invocation(|inv| inv.set_result(format!("{inv:?}")));
    Sink::class().add_method(sel!(a:b:), show.clone()).unwrap();
    Sink::class().metaclass().add_method(sel!(c), show).unwrap();
    assert_eq!(msg_send![Id::<Sink>::default(), a: 1, b: "x" => String], r#"-[Sink a:b:](1, "x")"#);
    assert_eq!(msg_send![Sink::class(), c => String], "+[Sink c]");
}

#[test]
fn one_that_does_not_fit_is_refused_and_changes_nothing() {
    #[objc_class(extends = Vehicle)]
    #[derive(Default)]
    struct Sled;

    let add = |sel, imp| Sled::class().add_method(sel, imp).unwrap_err();
    let wheels = sel!(numberOfWheels);
    let cars = Car::class().instance_method(wheels).unwrap().imp();
    assert!(matches!(add(wheels, cars), ClassError::WrongReceiver { .. }));
    assert!(matches!(add(sel!(new), imp!(|_: Class| ())), ClassError::WrongReceiver { .. }));
    assert!(matches!(add(sel!(slide:), imp!(|_: &Sled| ())), ClassError::ColonCount { .. }));
    assert!(matches!(add(wheels, imp!(|_: &Sled| ())), ClassError::WrongSignature { .. }));
    assert!(matches!(add(sel!(honk), imp!(|_: &Sled| ())), ClassError::WrongSignature { .. }));
    assert!(matches!(add(Sel::new("a b"), Imp::forward()), ClassError::MalformedSelector { .. }));
    assert_eq!((Sled::class().methods().len(), Id::<Sled>::default().wheels()), (0, 0));
}

#[test]
fn running_one_directly_checks_the_receiver() {
    let imp = Car::class().instance_method(sel!(numberOfWheels)).unwrap().imp();
    let run = |on: &Object| try_msg_send![imp.on(on), numberOfWheels => u32];
    assert_eq!(run(&Id::<Car>::default()).unwrap(), 4);
    assert!(matches!(run(&Id::<Vehicle>::default()), Err(SendError::WrongReceiver { .. })));
    assert!(matches!(run(&Car::default()), Err(SendError::Unplaced { .. })));
}
