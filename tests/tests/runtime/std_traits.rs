//! The standard traits that ordinary Rust code expects of the public types.

use std::panic::catch_unwind;

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Abacus;

#[objc_class]
impl Abacus {
    fn count(&self, text: &str) -> usize {
        text.len()
    }
}

#[test]
fn results_can_be_compared_whole() {
    let abacus = Id::new(Abacus::default());
    assert_eq!(try_msg_send![abacus, count: "ab" => usize], Ok(2));
    assert_eq!(try_msg_send![abacus, fly], Err(SendError::unrecognized(&abacus, sel!(fly))));
    assert_ne!(try_msg_send![abacus, fly], try_msg_send![abacus, swim]);

    assert_eq!(SendError::other("busy"), SendError::other("busy"));
    assert_ne!(SendError::other("busy"), SendError::other("gone"));

    assert_eq!(Class::named("Abacus"), Ok(Abacus::class()));
    assert_ne!(Class::named("Abakus"), Class::named("Abbacus"));

    assert_eq!(Value::from(3).downcast::<u8>(), Ok(3));
    assert_ne!(Value::from(300).downcast::<u8>(), Value::from(-1).downcast::<u8>());
}

#[test]
fn classes_sort_by_name_and_differ_from_their_metaclasses() {
    assert!(Abacus::class() < Object::class());
    assert!(Abacus::class().cmp(&Abacus::class()).is_eq());
    assert!(Abacus::class().cmp(&Abacus::class().metaclass()).is_ne());
    assert!(Class::all().is_sorted());
}

#[test]
fn handles_can_be_used_inside_catch_unwind() {
    let abacus = Id::new(Abacus::default());
    let method = Abacus::class().instance_method(sel!(count:)).unwrap();
    let (imp, pointcut, text) = (method.imp(), Pointcut::all(), Value::from(&"abc".to_owned()));
    let count = catch_unwind(|| {
        assert!(pointcut.matches(method.class(), method.selector()));
        msg_send![imp.on(&abacus), count: text.as_str().unwrap() => usize]
    });
    assert_eq!(count.unwrap(), 3);
}
