//! Values as the receivers of messages.

use objrt::prelude::*;
use objrt::{NumberObject, StringObject};

use crate::refusal;

#[objc_category(Arithmetic)]
impl NumberObject {
    fn plus(&self, other: i64) -> Option<i64> {
        self.as_i64()?.checked_add(other)
    }
}

#[objc_category(Shouting)]
impl StringObject {
    fn shouted(&self) -> String {
        self.as_str().to_uppercase()
    }
}

#[test]
fn categories_extend_numbers_and_text() {
    assert_eq!(msg_send![Value::from(40_u8), plus: 2_i64 => Option<i64>], Some(42));
    assert_eq!(Value::from(40.0).perform(sel!(plus:), [2.into()]).unwrap().as_i64(), Some(42));
    assert_eq!(msg_send![Value::from("né"), shouted => String], "NÉ");
    assert_eq!(msg_send![Value::from("né"), length => usize], 2);
}

#[test]
fn a_value_is_boxed_once() {
    let value = Value::from(true);
    assert!(value.to_object().unwrap().is_same_object(&value.to_object().unwrap()));
    assert_eq!(value.to_object().unwrap().class(), NumberObject::class());
    assert!(value.as_object().is_none());
}

#[test]
fn boxes_are_equal_and_hash_alike_by_value() {
    let is_equal = |a: Value, b: Value| a.perform(sel!(isEqual:), [b]).unwrap().as_bool().unwrap();
    assert!(is_equal(3_u8.into(), 3.0.into()) && is_equal("a".into(), "a".into()));
    assert!(!is_equal(1.into(), true.into()) && !is_equal(1.into(), "1".into()));
    assert_eq!(msg_send![Value::from(3_u8), hash => u64], msg_send![Value::from(3.0), hash => u64]);
}

#[test]
fn an_object_in_a_value_gets_the_message_itself() {
    let object = Id::new(Object::new());
    assert_eq!(msg_send![Value::from(object.clone()), hash => u64], object.hash());
}

#[test]
fn nil_runs_nothing() {
    assert_eq!(msg_send![Value::nil(), length => usize], 0);
    assert!(Value::nil().perform(sel!(length), []).unwrap().is_nil());
}

#[test]
fn any_other_value_describes_itself_and_refuses_the_rest() {
    let list = Value::from(vec![1_u8, 2]);
    assert_eq!(msg_send![list, description => String], "[1, 2]");
    assert!(refusal(list.perform(sel!(length), [])).contains("unrecognized selector"));
}
