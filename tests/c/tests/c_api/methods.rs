//! Sends from Rust to methods that C supplied.

use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::ptr::{self, NonNull};

use objrt::prelude::*;

use crate::sends::{Book, Colour};
use crate::{c_functions, fresh};

c_functions! {
    fn add_plugin_methods(class: Class);
    fn send_widen(receiver: &Object);
}

#[objc_class]
#[derive(Default)]
struct Host;

#[objc_class]
impl Host {
    fn twice(&self, x: i64) -> i64;

    fn explode(&self) {
        panic!("exploded");
    }
}

fn plugin(name: &str) -> Id<Host> {
    let object = fresh(name, Host::class());
    add_plugin_methods(object.class());
    object.downcast().unwrap()
}

#[track_caller]
fn assert_fails<T>(outcome: Result<T, SendError>, why: &str) {
    let error = outcome.err().expect("the send should fail").to_string();
    assert!(error.contains(why), "{error}");
}

#[test]
fn a_typed_call_and_a_typed_hook_reach_c() {
    let host = plugin("Typed");
    assert_eq!(host.twice(4), 8);
    let hook = Hook::new(method!(Host::twice), |_, (x,), next| next.call((x + 1,)) + 100);
    let _hook = hook.on(&host).install().unwrap();
    assert_eq!(host.twice(4), 110);
}

#[test]
fn a_call_by_name_reaches_c() {
    let result = plugin("Performed").perform(sel!(twice:), vec![Value::from(4_i32)]).unwrap();
    assert_eq!(result.downcast::<i64>().unwrap(), 8);
}

#[test]
fn a_send_is_checked_against_the_encoding() {
    let host = plugin("Checked");
    let outcome = try_msg_send![host, twice: 1.5_f64 => i64];
    assert!(matches!(outcome, Err(SendError::ArgumentType { index: 0, .. })));
    assert_fails(try_msg_send![host, twice: "text" => i64], "expected `i64`, found `&str`");
    assert!(matches!(try_msg_send![host, seventy => u32], Err(SendError::ResultType { .. })));
    assert_eq!(msg_send![host, seventy => i32], 70);
    msg_send![host, seventy];
}

#[test]
fn c_cannot_be_made_to_forge_a_value() {
    let (host, null) = (plugin("Forging"), ptr::null_mut::<c_void>());
    assert_fails(try_msg_send![host, seventy => Colour], "Colour");
    assert_fails(try_msg_send![host, address: null => NonNull<c_void>], "NonNull");
    assert_fails(try_msg_send![host, address: null => extern "C" fn()], "fn()");
    assert_fails(try_msg_send![host, address: null => Id<Object>], "Id<Object>");
    assert_fails(try_msg_send![host, same: null => Id<Object>], "c_void");
    assert_fails(try_msg_send![host, same: &Object::new()], "has not placed");
    assert!(msg_send![host, address: null => *mut c_void].is_null());
}

#[test]
fn c_writes_only_through_a_mutable_reference_of_its_type() {
    let (host, mut count) = (plugin("Writing"), 1_i32);
    msg_send![host, bump: &mut count];
    assert_fails(try_msg_send![host, bump: &count], "`&i32` cannot cross as C's `^i`");
    assert_fails(try_msg_send![host, bump: &mut 1_i16], "`&mut i16`");
    assert_eq!(count, 2);
}

#[test]
fn an_object_result_is_checked_and_its_count_is_taken_over() {
    let (host, book) = (plugin("Returning"), Id::new(Book::default()));
    assert!(Id::ptr_eq(&msg_send![host, same: book.clone() => Id<Book>], &book));
    assert_fails(try_msg_send![host, same: &book => Id<Host>], "result is an instance of Book");
    assert_fails(try_msg_send![host, same: &book => Class], "result is an instance of Book");
    msg_send![host, same: &book];
    assert_eq!(Id::strong_count(&book), 1);

    assert!(msg_send![host, same: None::<&Book> => Option<Id<Book>>].is_none());
    assert_fails(try_msg_send![host, same: None::<&Book> => Id<Book>], "result is null");
}

#[test]
fn c_returns_a_class_without_retaining_it() {
    let host = plugin("Classy");
    let before = Id::strong_count(&host.class().retain());
    assert_eq!(msg_send![host, ownClass => Class], host.class());
    assert_eq!(msg_send![host, ownClass => Id<Object>].as_class(), Some(host.class()));
    assert_eq!(Id::strong_count(&host.class().retain()), before);
}

#[test]
fn a_method_shows_and_keeps_its_encoding() {
    let class = plugin("Described").class();
    assert_eq!(class.instance_method(sel!(seventy)).unwrap().type_encoding(), "i16@0:8");
    let outcome = class.replace_method(sel!(seventy), imp!(|_: &Object| -> f64 { 7.0 }));
    assert!(matches!(outcome, Err(ClassError::WrongSignature { .. })));
    let outcome = class.exchange_methods(sel!(same:), sel!(address:));
    assert!(matches!(outcome, Err(ClassError::WrongSignature { .. })));
    class.replace_method(sel!(seventy), imp!(|_: &Object| -> i32 { 7 })).unwrap();
}

#[test]
fn a_struct_that_rust_lacks_passes_through_a_hook() {
    let host = plugin("Opaque");
    let hook = Hook::matching(Pointcut::tree(host.class()).named("widen:"), |invocation| {
        invocation.proceed_cloned()?;
        invocation.proceed()
    });
    let _hook = hook.install().unwrap();
    send_widen(&host);
}

#[test]
fn a_guard_rescues_a_mismatch() {
    let host = plugin("Rescued");
    let class = host.class();
    let _guard = objrt::on_failed_send(move |invocation, _| {
        Ok(invocation.target().class() == class && invocation.set_result(-1.0_f64).is_ok())
    });
    assert_eq!(msg_send![host, seventy => f64], -1.0);
}

#[test]
fn a_panic_unwinds_through_a_method_in_c() {
    let host = plugin("Relaying");
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| msg_send![host, relay: sel!(explode)]));
    assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"exploded"));
}
