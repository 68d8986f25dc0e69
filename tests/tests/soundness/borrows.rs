//! Pulling memory from under an invocation.

use objrt::on_failed_send;
use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, note, notes};

use super::{assert_refused, forwarder};

#[objc_class]
#[derive(Default)]
struct Scribe {
    name: String,
}

#[objc_class]
impl Scribe {
    fn append(&self, text: &mut String, suffix: &str) -> usize {
        text.push_str(suffix);
        text.len()
    }

    fn unwritten(&self, first: Tracked, rest: [String; 4], label: &str) -> String;
}

fn scribe(name: &str) -> Id<Scribe> {
    Id::new(Scribe { base: Object::new(), name: name.into() })
}

#[test]
fn a_rescuer_can_refill_the_arguments_that_a_typed_hook_took() {
    let (scribe, drops) = (scribe("Ann"), Drops::default());
    let hook = Hook::new(method!(Scribe::unwritten), |_, args, next| next.call(args));
    let _hook = hook.on(&scribe).install().unwrap();
    let refills = drops.clone();
    let _rescuer = on_failed_send(move |invocation, _| {
        if invocation.selector() != sel!(unwritten:rest:label:) {
            return Ok(false);
        }
        assert_refused!(invocation.arg::<str>(2), ArgumentUnset);
        invocation.set_arg(0, refills.track())?;
        invocation.set_arg(1, ["a", "b", "c", "d"].map(String::from))?;
        invocation.set_arg(2, "!")?;
        let text = invocation.arg::<[String; 4]>(1)?.concat() + invocation.arg::<str>(2)?;
        invocation.set_result(text).map(|()| true)
    });
    for sends in 1..=3 {
        assert_eq!(scribe.unwritten(drops.track(), Default::default(), ""), "abcd!");
        assert_eq!(drops.count(), 2 * sends);
    }
}

#[test]
fn a_lent_receiver_outlives_its_replacement_as_the_target() {
    let proxy = forwarder(|invocation| {
        invocation.set_target(scribe("first"));
        let name = invocation.with_receiver(|first, invocation| {
            invocation.set_target(scribe("second"));
            _ = invocation.invoke();
            first.downcast_ref::<Scribe>().unwrap().name.clone()
        });
        invocation.set_result(name)
    });
    assert_eq!(msg_send![proxy, anything => String], "first");
}

#[test]
fn what_an_inner_forwarder_lends_is_gone_before_the_outer_one_looks() {
    let inner = forwarder(|invocation| {
        invocation.set_target(scribe("inner"));
        invocation.set_arg(0, "inner".repeat(20))?;
        invocation.push_arg(vec![1_u8; 64]);
        Ok(())
    });
    let outer = forwarder(move |invocation| {
        invocation.set_arg(0, String::from("outer"))?;
        invocation.invoke_with_target(&inner)?;
        invocation.invoke_with_target_cloned(&inner)?;
        assert!(invocation.target().downcast_ref::<Scribe>().is_none());
        assert_eq!(invocation.arg_count(), 1);
        note(invocation.arg::<str>(0)?);
        Ok(())
    });
    msg_send![outer, take: "sender"];
    assert_eq!(notes(), ["outer"]);
}

#[test]
fn a_mutable_argument_serves_one_call_at_a_time() {
    let target = scribe("Ann");
    let twice = forwarder(move |invocation| {
        invocation.invoke_with_target_cloned(&target)?;
        invocation.arg_mut::<String>(0)?.push('-');
        invocation.invoke_with_target(&target)
    });
    let mut text = String::new();
    assert_eq!(msg_send![twice, append: &mut text, suffix: "ab" => usize], 5);
    assert_eq!(text, "ab-ab");
}

#[test]
fn a_shared_argument_cannot_be_written_or_taken() {
    let thief = forwarder(|invocation| {
        assert_refused!(invocation.arg_mut::<u32>(0), ArgumentType);
        assert_refused!(invocation.take_arg::<u32>(0), ArgumentType);
        assert_refused!(invocation.take_arg::<&'static u32>(0), ArgumentType);
        assert_refused!(invocation.take_arg::<String>(1), ArgumentType);
        assert_refused!(invocation.take_arg::<&'static mut String>(1), ArgumentType);
        invocation.set_arg(0, 2_u32)
    });
    let number = 1_u32;
    msg_send![thief, shared: &number, mutable: &mut String::new()];
    assert_eq!(number, 1);
}

#[test]
fn a_mutable_pointer_to_an_object_cannot_be_given_another_class() {
    let swapper = forwarder(|invocation| {
        assert_refused!(invocation.arg_mut::<Id<Object>>(0), ArgumentType);
        invocation.set_arg(0, Id::new(Object::new()))
    });
    let mut held = scribe("Ann");
    assert_refused!(try_msg_send![swapper, swap: &mut held], ArgumentType);
    assert_eq!(held.name, "Ann");
}

#[test]
fn an_invocation_that_is_an_argument_cannot_be_kept() {
    let keeper = forwarder(|outer| {
        assert_refused!(outer.to_stored(), MissingTrait);
        assert_refused!(outer.arg_value(0), MissingTrait);
        outer.arg_mut::<Invocation>(0)?.set_arg(0, String::from("replaced"))
    });
    let proxy = forwarder(move |invocation| {
        msg_send![keeper, keep: &mut *invocation];
        note(invocation.arg::<str>(0)?);
        Ok(())
    });
    msg_send![proxy, take: "sent"];
    assert_eq!(notes(), ["replaced"]);
}

#[test]
fn an_argument_cannot_be_taken_twice() {
    let drops = Drops::default();
    let taker = forwarder(|invocation| {
        std::mem::drop(invocation.take_arg::<Tracked>(0)?);
        assert_refused!(invocation.take_arg::<Tracked>(0), ArgumentUnset);
        assert_refused!(invocation.arg_mut::<Tracked>(0), ArgumentUnset);
        assert_refused!(invocation.invoke_cloned(), ArgumentUnset);
        assert_eq!(format!("{:?}", invocation.debug_arg(0)), "<unset>");
        Ok(())
    });
    msg_send![taker, take: drops.track()];
    assert_eq!(drops.count(), 1);
}
