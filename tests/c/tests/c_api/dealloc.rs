//! A `dealloc` that C adds, and its place among Rust's hooks.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};

use objrt::prelude::*;

use crate::{c_functions, c_tests};

c_functions! {
    fn add_dealloc(class: Class);
    fn add_dealloc_without_super(class: Class);
    fn wrap_dealloc(class: Class);
    fn check_send_fails(receiver: &Object, selector: Sel, why: *const c_char);
    fn release_in_c(class_name: *const c_char);
}

c_tests! {
    a_long_chain_of_deallocs_fits_the_stack,
    a_dealloc_with_a_result_is_refused,
}

thread_local! {
    static EVENTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

fn note(event: &str) {
    EVENTS.with_borrow_mut(|events| events.push(event.into()));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn note_event(event: *const c_char) {
    // SAFETY: C passes a literal.
    note(&unsafe { CStr::from_ptr(event) }.to_string_lossy());
}

fn subclass(name: &str, superclass: Class, add: extern "C-unwind" fn(Class)) -> Class {
    let class = ClassBuilder::new(name, superclass).register().unwrap();
    add(class);
    class
}

fn events_of_a_death(class: Class) -> Vec<String> {
    drop(class.instantiate([]).unwrap());
    EVENTS.take()
}

#[test]
fn it_is_called_once_at_the_last_release_and_reaches_super() {
    let handle = subclass("Handle", Object::class(), add_dealloc);
    let file = subclass("FileHandle", handle, add_dealloc);
    let expected = ["last release", "FileHandle", "Handle", "Handle ends", "FileHandle ends"];
    // The second time, the caches are warm.
    for _ in 0..2 {
        release_in_c(c"FileHandle".as_ptr());
        assert_eq!(EVENTS.take(), expected);
    }
    assert_eq!(events_of_a_death(file), expected[1..]);
    let heir = ClassBuilder::new("HandleHeir", handle).register().unwrap();
    assert_eq!(events_of_a_death(heir), ["Handle", "Handle ends"]);
}

#[derive(Default)]
struct Field;

impl Drop for Field {
    fn drop(&mut self) {
        note("field");
    }
}

#[objc_class]
#[derive(Default)]
struct Foundation {
    _field: Field,
}

#[objc_class]
impl Foundation {
    #[dealloc]
    fn leave(&self) {
        note("Foundation's hook");
    }
}

#[objc_class(extends = Foundation)]
#[derive(Default)]
struct House;

#[objc_class]
impl House {
    #[dealloc]
    fn leave(&self) {
        note("House's hook");
    }
}

#[test]
fn methods_in_c_and_hooks_in_rust_run_in_one_order_subclass_first() {
    let older = Id::<House>::default();
    add_dealloc(Foundation::class());
    drop(older);
    let house = ["House's hook", "Foundation", "Foundation's hook", "Foundation ends"];
    assert_eq!(EVENTS.take(), [&house[..], &["field"]].concat());

    let attic = subclass("Attic", House::class(), add_dealloc);
    for _ in 0..2 {
        let expected = [&["Attic"], &house[..], &["Attic ends", "field"]].concat();
        assert_eq!(events_of_a_death(attic), expected);
    }
}

#[objc_class]
#[derive(Default)]
struct Tidy {
    _field: Field,
}

#[objc_class]
impl Tidy {
    #[dealloc]
    fn leave(&self) {
        note("hook");
    }
}

#[test]
fn hooks_and_fields_do_not_depend_on_a_send_to_super() {
    let forgetful = subclass("Forgetful", Tidy::class(), add_dealloc_without_super);
    assert_eq!(events_of_a_death(forgetful), ["no super", "hook", "field"]);
    let wrapped = subclass("Wrapped", Tidy::class(), wrap_dealloc);
    assert_eq!(events_of_a_death(wrapped), ["wrapper", "hook", "field"]);
}

#[test]
fn it_cannot_be_sent_to_a_live_object() {
    let class = subclass("Hasty", Tidy::class(), add_dealloc_without_super);
    let object = class.instantiate([]).unwrap();
    check_send_fails(&object, sel!(dealloc), c"only the last release".as_ptr());
    assert!(try_msg_send![object, dealloc].is_err() && object.perform(sel!(dealloc), []).is_err());
    drop(object);
    assert_eq!(EVENTS.take(), ["no super", "hook", "field"]);
}

#[test]
fn a_root_class_made_at_run_time_has_its_dealloc_called() {
    let root = ClassBuilder::root("MortalRoot").register().unwrap();
    add_dealloc_without_super(root);
    assert_eq!(events_of_a_death(root), ["no super"]);
}

#[test]
fn a_proxy_does_not_forward_it() {
    let envoy = subclass("Envoy", objrt::Proxy::class(), add_dealloc);
    let forward = imp!(|_: &Object, _invocation: &mut Invocation| -> Result<(), SendError> {
        note("forwarded");
        Ok(())
    });
    envoy.add_method(sel!(forwardInvocation:), forward).unwrap();
    assert_eq!(events_of_a_death(envoy), ["Envoy", "Envoy ends"]);
}

#[test]
fn an_instance_that_c_makes_runs_its_init_first() {
    #[objc_class]
    #[derive(Default)]
    struct Socket;

    #[objc_class]
    impl Socket {
        #[init]
        fn open(&self) {
            note(&format!("init {}", self.class()));
        }
    }

    subclass("PlainSocket", Socket::class(), add_dealloc);
    release_in_c(c"PlainSocket".as_ptr());
    assert_eq!(EVENTS.take()[..2], ["init PlainSocket", "last release"]);
}
