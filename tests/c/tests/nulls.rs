//! Null arguments and results, which must not depend on who is watching a message.
//!
//! A log changes how every send in the process travels, so these tests have a binary of their own.

mod support;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use objrt::prelude::*;

use crate::support::{c_functions, c_tests, fresh};

c_functions! {
    fn add_echoes(class: Class);
    fn add_contrary_is_equal(class: Class);
    fn swizzle_contrary_is_equal(class: Class);
    fn check_echoes(receiver: &Object);
    fn check_answers_no(receiver: &Object);
    fn check_null_is_refused(receiver: &Object, selector: Sel);
    fn is_equal_to_nil(receiver: &Object) -> bool;
}

c_tests! {
    the_root_forwards_and_resolves_nothing_for_null,
}

#[objc_class]
struct Agent {
    client: Id<Object>,
}

#[objc_class]
impl Agent {
    #[forwarding_target_for_selector]
    fn target(&self, _: Sel) -> Option<Id<Object>> {
        Some(self.client.clone())
    }
}

#[objc_class(extends = objrt::Proxy)]
struct Envoy {
    client: Id<Object>,
}

#[objc_class]
impl Envoy {
    #[method_signature_for_selector]
    fn signature(&self, selector: Sel) -> Option<Signature> {
        Some(self.client.method_signature_for_selector(selector)?.encoding().into())
    }

    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.invoke_with_target(&self.client)
    }
}

/// Runs `check` as things are, under a log, and under a hook on the `selectors` of `object`.
fn however_watched(object: &Id<Object>, selectors: &[&str], check: impl Fn()) {
    static ALONE: Mutex<()> = Mutex::new(());
    let _alone = ALONE.lock().unwrap_or_else(PoisonError::into_inner);
    check();
    assert!(!MessageLog::record(&check).1.is_empty());

    let seen = Arc::new(AtomicUsize::new(0));
    let hook = |&name| {
        let seen = seen.clone();
        let hook = Hook::selector(object.class(), Sel::new(name), move |invocation| {
            seen.fetch_add(1, Relaxed);
            invocation.proceed()
        });
        hook.install().unwrap()
    };
    let _hooks: Vec<_> = selectors.iter().map(hook).collect();
    check();
    assert!(seen.load(Relaxed) >= selectors.len());
}

const ECHOES: [&str; 4] = ["selector:", "class:", "object:", "read:"];

fn check_echoes_by_every_way(object: &Id<Object>) {
    let agent = Id::new(Agent { base: Object::new(), client: object.clone() }).upcast();
    let envoy = Id::new(Envoy { base: objrt::Proxy::default(), client: object.clone() }).upcast();
    for receiver in [object, &agent, &envoy] {
        however_watched(object, &ECHOES, || check_echoes(receiver));
        however_watched(receiver, &ECHOES, || check_echoes(receiver));
    }
}

#[test]
fn null_passes_between_two_c_functions() {
    let object = fresh("Echoing", Object::class());
    add_echoes(object.class());
    check_echoes_by_every_way(&object);
}

#[objc_class]
#[derive(Default)]
struct Strict;

#[objc_class]
impl Strict {
    fn selector(&self, selector: Sel) -> Sel {
        selector
    }

    #[selector("class:")]
    fn same_class(&self, class: Class) -> Class {
        class
    }

    fn object(&self, object: &Object) -> Id<Object> {
        object.retain()
    }

    fn read(&self, x: &i32) -> i32 {
        *x
    }
}

#[test]
fn null_passes_between_two_c_functions_whatever_rust_declares() {
    let object = fresh("Overriding", Strict::class());
    add_echoes(object.class());
    check_echoes_by_every_way(&object);
}

#[test]
fn null_reaches_no_rust_code_whose_type_has_none() {
    let object = fresh("Refusing", Strict::class());
    however_watched(&object, &ECHOES, || {
        for selector in ECHOES {
            check_null_is_refused(&object, Sel::new(selector));
        }
    });

    let object = fresh("TypedOverC", Strict::class());
    add_echoes(object.class());
    let hook = Hook::before(method!(Strict::selector), |_, _| panic!("the hook ran"));
    let _hook = hook.in_class(object.class()).install().unwrap();
    check_null_is_refused(&object, sel!(selector:));
}

#[objc_class]
#[derive(Default)]
struct Lenient;

#[objc_class]
impl Lenient {
    fn selector(&self, selector: Option<Sel>) -> Option<Sel> {
        selector
    }

    #[selector("class:")]
    fn same_class(&self, class: Option<Class>) -> Option<Class> {
        class
    }

    fn object(&self, object: Option<&Object>) -> Option<Id<Object>> {
        object.map(Object::retain)
    }

    fn read(&self, x: Option<&i32>) -> i32 {
        x.copied().unwrap_or(7)
    }
}

#[test]
fn rust_takes_and_gives_null_as_an_option() {
    let object = fresh("Optional", Lenient::class());
    however_watched(&object, &["selector:", "class:"], || check_echoes(&object));

    let object = fresh("SentFromRust", Object::class());
    add_echoes(object.class());
    assert_eq!(msg_send![object, selector: None::<Sel> => Option<Sel>], None);
    assert_eq!(msg_send![object, selector: sel!(hash) => Option<Sel>], Some(sel!(hash)));
    assert_eq!(msg_send![object, class: None::<Class> => Option<Class>], None);
    let error = try_msg_send![object, selector: None::<Sel> => Sel].unwrap_err();
    assert!(error.to_string().contains("the result is null"), "{error}");
}

#[objc_class]
#[derive(Default)]
struct Agreeable;

#[objc_class]
impl Agreeable {
    #[selector("isEqual:")]
    fn is_equal(&self, _: &Object) -> bool {
        true
    }
}

#[test]
fn the_root_answers_no_about_null() {
    let questions = ["isEqual:", "isKindOfClass:", "isMemberOfClass:", "respondsToSelector:"];
    let _no_guard_hears = objrt::on_failed_send(|invocation, error| {
        assert!(!invocation.selector().name().starts_with("is"), "{error}");
        Ok(false)
    });
    for object in [fresh("Asked", Object::class()), fresh("Overridden", Agreeable::class())] {
        let envoy = Id::new(Envoy { base: objrt::Proxy::default(), client: object.clone() });
        however_watched(&object, &questions, || {
            check_answers_no(&object);
            check_answers_no(&object.class());
            check_answers_no(&envoy);
        });
    }
}

#[test]
fn an_override_in_c_is_asked_about_nil_and_can_ask_the_original() {
    let [overridden, swizzled] = ["Contrary", "Swizzled"].map(|name| fresh(name, Object::class()));
    add_contrary_is_equal(overridden.class());
    swizzle_contrary_is_equal(swizzled.class());
    for object in [overridden, swizzled] {
        however_watched(&object, &["isEqual:"], || assert!(is_equal_to_nil(&object)));
    }
}
