//! Types that differ only in their lifetimes, of which one is a subtype of the other.

use objrt::prelude::*;

use super::{assert_refused, forwarder};

type ForAny = for<'a> fn(&'a str) -> usize;
/// May keep its argument, so it must never be called as a [`ForAny`].
type ForStatic = fn(&'static str) -> usize;

fn length(text: &str) -> usize {
    text.len()
}

#[objc_class]
#[derive(Default)]
struct Caller;

#[objc_class]
impl Caller {
    fn call(&self, function: ForAny) -> usize {
        function(&String::from("short-lived"))
    }

    fn fill(&self, function: &mut ForStatic) {
        *function = length;
    }

    fn keeper(&self) -> ForStatic {
        length
    }
}

#[test]
fn a_fn_for_one_lifetime_is_not_a_fn_for_all() {
    let caller = Id::new(Caller::default());
    assert_eq!(msg_send![caller, call: length as ForAny => usize], 11);
    assert_refused!(try_msg_send![caller, call: length as ForStatic], ArgumentType);
    assert_refused!(try_msg_send![caller, keeper => ForAny], ResultType);
    assert!(Value::new::<ForStatic>(length).downcast::<ForAny>().is_err());
}

#[test]
fn a_place_for_a_general_fn_is_not_given_a_narrow_one() {
    let mut function: ForAny = length;
    let caller = Id::new(Caller::default());
    assert_refused!(try_msg_send![caller, fill: &mut function], ArgumentType);
}

#[test]
fn one_site_tells_the_two_apart() {
    fn send<F: 'static>(to: &Object, function: F) -> Result<usize, SendError> {
        try_msg_send![to, call: function => usize]
    }

    let caller = Id::new(Caller::default());
    for _ in 0..3 {
        assert_eq!(send::<ForAny>(&caller, length).unwrap(), 11);
        assert_refused!(send::<ForStatic>(&caller, length), ArgumentType);
    }
}

#[test]
fn a_stored_message_owns_what_was_borrowed() {
    let store = forwarder(|invocation| invocation.set_result(invocation.to_stored()?));
    let stored = {
        let (text, items) = (String::from("gone"), vec![1_u32, 2]);
        msg_send![store, text: &text[1..], items: &items => objrt::StoredInvocation]
    };
    assert_eq!(stored.arg(0).unwrap().as_str(), Some("one"));
    assert_eq!(stored.arg(1).unwrap().downcast_ref::<[u32]>(), Some(&[1, 2][..]));
}
