//! The order of the forwarding hooks, and what each one's answer leads to.

use objrt::prelude::*;
use objrt_tests::support::{note, notes, panic_message};
use objrt_tests::vehicles::{Car, Vehicle};

use crate::relay::{redirect, relay};

/// Has every hook on both sides. The selector says which of them should act.
#[objc_class]
#[derive(Default)]
struct Switchboard;

fn target_for(side: char, receiver: &Object, sel: Sel) -> Option<Id<Object>> {
    note(format!("{side}target"));
    match sel.name() {
        "numberOfWheels" => Some(Id::<Car>::default().upcast()),
        "toSelf" => Some(receiver.retain()),
        _ => None,
    }
}

fn signature_for(side: char, sel: Sel) -> Option<Signature> {
    note(format!("{side}signature"));
    (sel != sel!(unsigned)).then(|| Signature::parse("v@:@@").unwrap())
}

#[objc_class]
impl Switchboard {
    #[forwarding_target_for_selector]
    fn target(&self, sel: Sel) -> Option<Id<Object>> {
        target_for('-', self, sel)
    }
    #[method_signature_for_selector]
    fn signature(&self, sel: Sel) -> Option<Signature> {
        signature_for('-', sel)
    }
    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
        note("-invocation");
        if inv.selector() != sel!(declined) {
            return inv.set_result(inv.signature().to_string());
        }
        inv.set_selector(sel!(renamed));
        super.forward(inv)
    }
    #[does_not_recognize_selector]
    fn give_up(&self, sel: Sel) {
        note(format!("-unrecognized {sel}"));
        super.give_up(sel);
    }

    #[forwarding_target_for_selector]
    fn class_target(cls: Class, sel: Sel) -> Option<Id<Object>> {
        target_for('+', &cls, sel)
    }
    #[method_signature_for_selector]
    fn class_signature(_: Class, sel: Sel) -> Option<Signature> {
        signature_for('+', sel)
    }
    #[forward_invocation]
    fn class_forward(_: Class, inv: &mut Invocation) -> Result<(), SendError> {
        note("+invocation");
        inv.set_default_result()
    }
    #[does_not_recognize_selector]
    fn class_give_up(_: Class, sel: Sel) {
        note(format!("+unrecognized {sel}"));
    }
}

#[test]
fn a_target_comes_first_and_is_asked_for_on_every_send() {
    let board = Id::<Switchboard>::default();
    let hooks = || notes().into_iter().filter(|note| note != "Vehicle").collect::<Vec<_>>();
    for _ in 0..3 {
        assert_eq!(msg_send![board, numberOfWheels => u32], 4);
        assert_eq!(msg_send![Switchboard::class(), numberOfWheels => u32], 4);
        assert_eq!(hooks(), ["-target", "+target"]);
    }
}

#[test]
fn no_target_or_the_receiver_itself_leads_to_the_signature_and_the_invocation() {
    let (board, class) = (Id::<Switchboard>::default(), Switchboard::class());
    msg_send![board, other];
    msg_send![board, toSelf];
    assert_eq!(notes(), ["-target", "-signature", "-invocation"].repeat(2));
    msg_send![class, other];
    msg_send![class, toSelf];
    assert_eq!(notes(), ["+target", "+signature", "+invocation"].repeat(2));
}

#[test]
fn no_signature_ends_as_unrecognized_whatever_the_last_hook_does() {
    let errors = [
        try_msg_send![Id::<Switchboard>::default(), unsigned],
        try_msg_send![Switchboard::class(), unsigned],
    ];
    assert!(errors.iter().all(|error| matches!(error, Err(SendError::Unrecognized { .. }))));
    let hooks = ["target", "signature", "unrecognized unsigned"];
    assert_eq!(notes(), ['-', '+'].map(|side| hooks.map(|hook| format!("{side}{hook}"))).concat());
}

#[test]
fn the_senders_types_govern_whatever_the_signature_says() {
    let board = Id::<Switchboard>::default();
    assert_eq!(msg_send![board, other: 1_u8 => String], "fn(u8) -> String");
}

#[test]
fn the_roots_forwarder_gives_up_with_the_current_selector() {
    let error = try_msg_send![Id::<Switchboard>::default(), declined].unwrap_err();
    assert_eq!(error.message(), Some((Switchboard::class(), sel!(renamed))));
    assert_eq!(notes(), ["-target", "-signature", "-invocation", "-unrecognized renamed"]);
}

#[test]
fn responding_consults_no_forwarding_hook() {
    assert!(!Id::<Switchboard>::default().responds_to(sel!(numberOfWheels)));
    assert!(Switchboard::class().instance_method(sel!(numberOfWheels)).is_none());
    assert!(notes().is_empty());
}

#[test]
fn instance_hooks_do_not_serve_the_class() {
    let class = relay(|_| Ok(())).class();
    assert!(matches!(try_msg_send![class, anything], Err(SendError::Unrecognized { .. })));
}

#[test]
fn a_target_gets_a_whole_send_and_may_be_a_class() {
    let chain = redirect(&redirect(&relay(|inv| inv.set_result(inv.to_string()))));
    assert_eq!(msg_send![chain, pass: 1, on: 2 => String], "-[Relay pass:on:]");
    assert_eq!(msg_send![redirect(&Car::class()), habitat => String], "a Car goes anywhere");
}

#[test]
fn a_miss_at_the_target_is_reported_as_the_targets() {
    let error = try_msg_send![redirect(&Id::<Car>::default()), fly].unwrap_err();
    assert_eq!(error.message(), Some((Car::class(), sel!(fly))));
}

#[test]
fn a_declared_method_is_forwarded_with_its_types() {
    #[objc_class(extends = Switchboard)]
    #[derive(Default)]
    struct Operator;

    #[objc_class]
    impl Operator {
        fn connect(&self, line: &mut u8, to: Option<&str>) -> String;
    }

    let signature = Id::<Operator>::default().connect(&mut 0, None);
    assert_eq!(signature, "fn(&mut u8, Option<&str>) -> String");
}

#[test]
fn hooks_can_be_added_and_replaced_after_a_miss_is_cached() {
    #[objc_class]
    #[derive(Default)]
    struct Latecomer;

    let late = Id::<Latecomer>::default();
    let ask = || try_msg_send![late, numberOfWheels => u32].ok();
    let aim_at = |target: Id<Object>| {
        let hook = imp!(|_: &Latecomer, _: Sel| -> Option<Id<Object>> { Some(target.clone()) });
        late.class().replace_method(sel!(forwardingTargetForSelector:), hook).unwrap();
    };
    assert_eq!([ask(), ask()], [None; 2]);
    aim_at(Id::<Car>::default().upcast());
    assert_eq!([ask(), ask()], [Some(4); 2]);
    aim_at(Id::<Vehicle>::default().upcast());
    assert_eq!([ask(), ask()], [Some(0); 2]);
}

#[test]
fn the_forwarding_implementation_is_a_real_method_that_hides_the_inherited_one() {
    #[objc_class(extends = Car)]
    #[derive(Default)]
    struct Hovercraft;

    #[objc_class]
    impl Hovercraft {
        #[resolve_instance_method]
        fn resolve(_: Class, sel: Sel) -> bool {
            panic!("asked to resolve {sel}");
        }
        #[forward_invocation]
        fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
            inv.set_default_result()
        }
    }

    let (craft, sel) = (Id::<Hovercraft>::default(), sel!(numberOfWheels));
    assert_eq!(craft.wheels(), 4);
    Hovercraft::class().add_method(sel, Imp::forward()).unwrap();
    assert_eq!([craft.wheels(), craft.wheels()], [0, 0]);
    assert!(craft.responds_to(sel));
    assert_eq!(craft.method_signature_for_selector(sel).unwrap().to_string(), "fn() -> u32");
}

#[test]
fn a_second_root_forwards_even_the_messages_of_object() {
    #[objc_class(root)]
    struct Veil {
        wearer: Id<Object>,
    }

    #[objc_class]
    impl Veil {
        #[forward_invocation]
        fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
            inv.invoke_with_target(&self.wearer)
        }
    }

    let car = Id::<Car>::default();
    let veil = Id::new(Veil { base: Object::new(), wearer: car.clone().upcast() });
    assert_eq!(veil.description(), car.description());
    assert!(veil.is_kind_of(Car::class()) && veil.downcast_ref::<Car>().is_none());
}

#[test]
fn a_method_can_disown_its_selector() {
    let car = Id::<Car>::default();
    let message = panic_message(|| car.does_not_recognize_selector(sel!(fly)));
    assert!(message.starts_with("-[Car fly]: unrecognized selector sent to instance 0x"));
}
