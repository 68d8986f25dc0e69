//! A category that replaces `Object`'s own methods changes every class, so it has a binary of its
//! own.

#![forbid(unsafe_code)]

use objrt::prelude::*;
use objrt_tests::support::{note, notes};

#[objc_category(Lenient)]
impl Object {
    fn description(&self) -> String {
        format!("some {}", self.class())
    }

    #[resolve_instance_method]
    fn resolve(class: Class, selector: Sel) -> bool {
        let name = imp!(|_: &Object, #[cmd] sent: Sel| -> Sel { sent });
        selector.name().starts_with("echo") && class.add_method(selector, name).is_ok()
    }

    #[forward_invocation]
    fn swallow(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        note(format!("-{}", invocation.selector()));
        invocation.set_default_result()
    }

    #[forward_invocation]
    fn swallow_for_class(_class: Class, invocation: &mut Invocation) -> Result<(), SendError> {
        note(format!("+{}", invocation.selector()));
        invocation.set_default_result()
    }
}

#[objc_class]
#[derive(Default)]
struct Cat;

#[objc_class(extends = Cat)]
#[derive(Default)]
struct Kitten;

#[objc_class]
impl Kitten {
    fn description(&self) -> String {
        format!("small, {}", super.description())
    }
}

#[test]
fn a_replacement_reaches_typed_calls_formatting_and_super() {
    let cat = Id::new(Cat::default());
    assert_eq!([cat.description(), cat.description(), cat.to_string()], ["some Cat"; 3]);
    let kitten = Id::new(Kitten::default());
    assert_eq!([kitten.description(), kitten.description()], ["small, some Kitten"; 2]);
}

#[test]
fn its_resolver_serves_instances_and_classes() {
    assert_eq!(msg_send![Id::new(Cat::default()), echoOnce => Sel], sel!(echoOnce));
    assert_eq!(msg_send![Cat::class(), echoTwice => Sel], sel!(echoTwice));
}

#[test]
fn its_forwarders_take_what_no_class_knows() {
    let cat = Id::new(Cat::default());
    assert_eq!((msg_send![cat, bark => u8], msg_send![Cat::class(), herd => u8]), (0, 0));
    assert_eq!(notes(), ["-bark", "+herd"]);
    assert_eq!(cat.explain(sel!(bark)).forwarders[0].category(), Some("Lenient"));
}
