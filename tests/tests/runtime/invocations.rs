//! Reading, changing and invoking a message in flight.

use objrt::prelude::*;
use objrt_tests::support::{note, notes, panic_message};
use objrt_tests::vehicles::{Car, Vehicle};

use crate::relay::relay;

#[objc_class]
struct Printer;

#[objc_class]
impl Printer {
    fn print(text: &str, copies: usize) -> String {
        text.repeat(copies)
    }
    fn consume(text: String) -> usize {
        note(&text);
        text.len()
    }
    fn name(#[cmd] sel: Sel) -> Sel {
        sel
    }
    fn bump(counter: &mut u32) {
        *counter += 1;
    }
    fn wheels(vehicle: Option<&Vehicle>) -> Option<u32> {
        vehicle.map(Vehicle::wheels)
    }
}

/// A forwarder that runs `edit`, and then sends the message to the printer.
fn editing(edit: fn(&mut Invocation) -> Result<(), SendError>) -> Id<Object> {
    relay(move |inv| edit(inv).and_then(|()| inv.invoke_with_target(&Printer::class()))).upcast()
}

#[test]
fn it_shows_the_message_as_it_was_sent() {
    let proxy = relay(|inv| {
        assert_eq!((inv.selector(), inv.arg_count()), (sel!(tow:to:), 2));
        assert_eq!(inv.arg::<Vehicle>(0)?.wheels(), 4);
        assert_eq!(inv.arg::<str>(1)?, "town");
        assert_eq!(inv.signature().to_string(), "fn(&Car, &str) -> Id<Object>");
        inv.set_result(inv.target().retain())
    });
    assert_eq!(msg_send![proxy, tow: &Id::<Car>::default(), to: "town" => Id<Object>], proxy);
}

#[test]
fn reading_the_wrong_type_or_position_is_an_error() {
    let proxy = relay(|inv| {
        assert!(matches!(inv.arg::<u8>(0), Err(SendError::ArgumentType { index: 0, .. })));
        assert!(matches!(inv.arg::<str>(1), Err(SendError::ArgumentUnset { index: 1, .. })));
        assert!(inv.arg::<str>(usize::MAX).is_err() && inv.set_arg(1, 0).is_err());
        assert!(inv.arg_mut::<str>(0).is_err() && inv.take_arg::<String>(0).is_err());
        inv.set_result(true)
    });
    assert!(msg_send![proxy, read: "text" => bool]);
}

#[test]
fn a_borrowed_argument_cannot_be_read_as_static() {
    let thief = relay(|inv| {
        assert!(inv.take_arg::<&'static str>(0).is_err());
        inv.set_result(*inv.arg::<&'static str>(0)?)
    });
    let result = try_msg_send![thief, steal: &String::from("short") => &'static str];
    assert!(matches!(result, Err(SendError::ArgumentType { .. })));
}

#[test]
fn owned_values_replace_owned_and_borrowed_arguments() {
    let proxy = editing(|inv| {
        inv.set_arg(0, "literal")?;
        inv.set_arg(0, inv.arg::<str>(0)?.to_uppercase())?;
        inv.set_arg(1, 2_usize)
    });
    assert_eq!(msg_send![proxy, print: "a", copies: 1_usize => String], "LITERALLITERAL");
}

#[test]
fn a_replacement_of_the_wrong_type_changes_nothing() {
    let proxy = editing(|inv| {
        assert!(inv.set_arg(0, 5).is_err() && inv.set_arg(1, 5_u8).is_err());
        Ok(())
    });
    assert_eq!(msg_send![proxy, print: "a", copies: 2_usize => String], "aa");
}

#[test]
fn a_mutable_argument_is_the_senders_own() {
    let proxy = editing(|inv| inv.arg_mut::<u32>(0).map(|counter| *counter *= 10));
    let mut counter = 2_u32;
    msg_send![proxy, bump: &mut counter];
    assert_eq!(counter, 21);
}

#[test]
fn an_optional_argument_can_be_filled_and_cleared() {
    let flip = editing(|inv| match inv.optional_arg::<Vehicle>(0)? {
        Some(_) => inv.clear_arg(0),
        None => inv.set_arg(0, Id::<Car>::default()),
    });
    assert_eq!(msg_send![flip, wheels: None::<&Vehicle> => Option<u32>], Some(4));
    assert_eq!(msg_send![flip, wheels: Some(&Id::<Car>::default()) => Option<u32>], None);
}

#[test]
fn pushed_arguments_fill_a_longer_selector() {
    let proxy = editing(|inv| {
        inv.set_selector(sel!(print:copies:));
        inv.push_arg(String::from("ab"));
        inv.push_arg(2_usize);
        Ok(())
    });
    assert_eq!(msg_send![proxy, go => String], "abab");
}

#[test]
fn too_few_or_too_many_arguments_are_an_error() {
    let few = editing(|inv| {
        inv.set_selector(sel!(print:copies:));
        Ok(())
    });
    let many = editing(|inv| {
        (0..20).for_each(|n| inv.push_arg(n));
        Ok(())
    });
    let counts = [try_msg_send![few, go: "a"], try_msg_send![many, name]].map(|sent| match sent {
        Err(SendError::ArgumentCount { expected, found, .. }) => (expected, found),
        other => panic!("{other:?}"),
    });
    assert_eq!(counts, [(2, 1), (0, 20)]);
}

#[test]
fn the_method_sees_the_new_selector_and_target() {
    let proxy = relay(|inv| {
        inv.set_selector(sel!(name));
        inv.set_target(Printer::class().retain());
        inv.invoke()
    });
    assert_eq!(msg_send![proxy, alias => Sel], sel!(name));
}

#[test]
fn invoking_with_a_target_restores_the_old_one_on_return_and_on_unwind() {
    let proxy = relay(|inv| {
        let own = inv.target().retain();
        inv.invoke_with_target(&Printer::class())?;
        assert!(inv.target().is_same_object(&own));
        panic_message(|| inv.invoke_with_target(&relay(|_| panic!("no"))));
        assert!(inv.target().is_same_object(&own));
        inv.set_result(sel!(checked))
    });
    assert_eq!(msg_send![proxy, name => Sel], sel!(checked));
}

#[test]
fn a_later_forwarders_changes_are_not_seen_by_an_earlier_one() {
    let inner = editing(|inv| {
        inv.set_selector(sel!(print:copies:));
        inv.push_arg(2_usize);
        inv.set_arg(0, String::from("inner"))
    });
    let outer = relay(move |inv| {
        inv.invoke_with_target(&inner)?;
        inv.set_result(format!("{inv:?} gave {:?}", inv.debug_result()))
    });
    assert_eq!(msg_send![outer, go: "a" => String], r#"-[Relay go:]("a") gave "innerinner""#);
}

#[test]
fn invoking_moves_owned_arguments_and_the_cloned_form_keeps_them() {
    let proxy = relay(|inv| {
        inv.set_target(Printer::class().retain());
        inv.invoke_cloned()?;
        inv.invoke()?;
        assert!(matches!(inv.invoke(), Err(SendError::ArgumentUnset { index: 0, .. })));
        inv.set_arg(0, String::from("three"))?;
        inv.invoke()
    });
    assert_eq!(msg_send![proxy, consume: String::from("a") => usize], 5);
    assert_eq!(notes(), ["a", "a", "three"]);
}

#[test]
fn cloning_an_argument_that_cannot_be_cloned_is_an_error() {
    struct Unique;

    let error = try_msg_send![relay(Invocation::invoke_cloned), take: Unique].unwrap_err();
    assert!(matches!(error, SendError::MissingTrait { name: "Clone", .. }), "{error}");
}

#[test]
fn the_result_can_be_read_and_replaced() {
    let proxy = relay(|inv| {
        assert!(matches!(inv.result::<String>(), Err(SendError::NoResult { .. })));
        inv.invoke_with_target(&Printer::class())?;
        assert!(matches!(inv.set_result(1), Err(SendError::ResultType { .. })));
        assert_eq!(inv.result::<str>()?, "aa");
        let text: String = inv.take_result()?;
        inv.set_result(text + "!")
    });
    assert_eq!(msg_send![proxy, print: "a", copies: 2_usize => String], "aa!");
}

#[test]
fn an_unset_result_is_an_error_unless_none_is_wanted_or_the_default_is_asked_for() {
    let silent = relay(|_| Ok(()));
    msg_send![silent, go];
    msg_send![silent, go => ()];
    let error = try_msg_send![silent, go => u8].unwrap_err().to_string();
    assert!(error.starts_with("-[Relay go]: no result was set, and the sender expects `u8`"));
    assert!(msg_send![relay(Invocation::set_default_result), go => Vec<u16>].is_empty());
}

#[test]
fn invoking_on_an_unplaced_value_is_an_error() {
    let proxy = relay(|inv| inv.invoke_with_target(&Car::default()));
    assert!(matches!(try_msg_send![proxy, summary], Err(SendError::Unplaced { .. })));
}
