//! The message log.

use std::sync::mpsc;
use std::thread;

use objrt::Step;
use objrt::prelude::*;
use objrt_tests::support::panic_message;
use objrt_tests::vehicles::Car;

use crate::relay::{redirect, relay};

fn lines<R>(body: impl FnOnce() -> R) -> Vec<String> {
    MessageLog::record(body).1.iter().map(ToString::to_string).collect()
}

fn steps<R>(body: impl FnOnce() -> R) -> Vec<Step> {
    MessageLog::record(body).1.iter().map(|event| event.step).collect()
}

#[test]
fn every_send_is_logged_once_even_when_it_is_cached() {
    let car = Id::<Car>::default();
    for _ in 0..3 {
        car.summary();
        assert_eq!(
            lines(|| car.summary()),
            [
                "- Car Vehicle summary",
                "- Car Vehicle noun",
                "- Car Car numberOfWheels",
                "- Vehicle Vehicle numberOfWheels",
            ]
        );
    }
    assert_eq!(steps(|| msg_send![car, numberOfWheels]), [Step::Send, Step::SuperSend]);
}

#[test]
fn the_sign_is_that_of_the_implementing_class() {
    assert_eq!(lines(|| msg_send![Car::class(), habitat]), ["+ Car Vehicle habitat"]);
    assert_eq!(lines(|| Car::class().description()), ["- Car Object description"]);
}

#[test]
fn lookups_and_sends_to_none_are_not_logged() {
    assert!(lines(|| Car::class().instance_method(sel!(summary))).is_empty());
    assert!(lines(|| msg_send![None::<Class>, habitat]).is_empty());
}

#[test]
fn sends_to_a_class_that_is_being_initialized_are_not_logged() {
    #[objc_class]
    struct Early;

    #[objc_class]
    impl Early {
        #[initialize]
        fn initialize(cls: Class) {
            cls.description();
        }
        fn first() {}
    }

    assert_eq!(lines(Early::first), ["+ Early Early first"]);
}

#[test]
fn a_miss_shows_each_hook_that_it_passes() {
    use Step::*;

    #[objc_class]
    #[derive(Default)]
    struct Blank;

    let blank = Id::<Blank>::default();
    let rest = [ForwardingTarget, MethodSignature, ResolveInstanceMethod, DoesNotRecognize];
    assert_eq!(steps(|| try_msg_send![blank, fly]), [&[ResolveInstanceMethod], &rest[..]].concat());
    assert_eq!(steps(|| try_msg_send![blank, fly]), rest);
}

#[test]
fn a_forwarded_message_is_logged_where_it_lands() {
    let target = redirect(&Car::class());
    let proxy = relay(move |inv| inv.invoke_with_target(&target));
    msg_send![proxy, habitat];
    assert_eq!(
        lines(|| msg_send![proxy, habitat]),
        [
            "- Relay Object forwardingTargetForSelector:",
            "- Relay Relay forwardInvocation:",
            "- Redirect Redirect forwardingTargetForSelector:",
            "+ Car Vehicle habitat",
        ]
    );
}

#[test]
fn recordings_nest_survive_panics_and_keep_to_their_thread() {
    let object = Id::<Object>::default();
    let outer = lines(|| {
        assert_eq!(lines(|| object.hash()), ["- Object Object hash"]);
        panic_message(|| lines(|| panic!("no")));
        thread::scope(|scope| drop(scope.spawn(|| object.responds_to(sel!(hash)))));
        object.description()
    });
    assert_eq!(outer, ["- Object Object hash", "- Object Object description"]);
}

#[test]
fn a_handler_hears_every_thread_but_not_itself_until_its_token_drops() {
    #[objc_class]
    struct Bell;

    #[objc_class]
    impl Bell {
        fn ring() {}
    }

    let (hear, heard) = mpsc::channel();
    let token = MessageLog::start(move |event| {
        if event.start_class == Bell::class().metaclass() {
            Bell::ring();
            hear.send(event.to_string()).unwrap();
        }
    });
    Bell::ring();
    thread::spawn(Bell::ring).join().unwrap();
    drop(token);
    Bell::ring();
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), ["+ Bell Bell ring"; 2]);
}
