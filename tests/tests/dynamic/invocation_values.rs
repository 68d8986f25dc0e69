//! An invocation's arguments and result as `Value`s.

use std::rc::Rc;

use objrt::prelude::*;
use objrt_tests::support::{note, notes};

use crate::refusal;

#[objc_class]
#[derive(Default)]
struct Till;

#[objc_class]
impl Till {
    fn ring(&self, item: &str, price: u16, note: Option<&str>) -> String {
        format!("{item} {price} {note:?}")
    }

    fn count(&self) -> u8 {
        1
    }

    fn lend(&self, local: Rc<u8>) -> Rc<u8> {
        local
    }
}

fn hooked(
    selector: Sel,
    hook: impl Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync + 'static,
) -> (Id<Till>, Token) {
    let till = Id::new(Till::default());
    let token = Hook::selector(Till::class(), selector, hook).on(&till).install().unwrap();
    (till, token)
}

#[test]
fn arguments_and_the_result_are_read_as_copies() {
    let (till, _token) = hooked(sel!(ring:price:note:), |invocation| {
        note(format!("{:?}", invocation.arg_values()?));
        assert!(invocation.result_value().is_err());
        invocation.proceed()?;
        note(invocation.result_value()?.to_string());
        Ok(())
    });
    assert_eq!(till.ring("tea", 3, None), "tea 3 None");
    assert_eq!(notes(), ["[\"tea\", 3, ()]", "tea 3 None"]);
}

#[test]
fn arguments_are_replaced_by_values_that_convert() {
    let (till, _token) = hooked(sel!(ring:price:note:), |invocation| {
        invocation.set_arg_value(0, "jam".into())?;
        invocation.set_arg_value(1, 4.0.into())?;
        invocation.set_arg_value(2, Value::nil())?;
        note(refusal(invocation.set_arg_value(1, 70_000.into())));
        assert!(invocation.set_arg_value(0, Value::nil()).is_err());
        assert!(invocation.set_arg_value(3, 1.into()).is_err());
        invocation.proceed()
    });
    assert_eq!(till.ring("tea", 3, Some("hot")), "jam 4 None");
    assert!(notes()[0].ends_with("70000 does not fit in `u16` (parameter `price`)"));
}

#[test]
fn pushed_values_convert_to_the_parameters_that_they_fill() {
    let (till, _token) = hooked(sel!(description), |invocation| {
        invocation.set_selector(sel!(ring:price:note:));
        for value in ["egg".into(), 2.into(), Value::nil()] {
            invocation.push_arg_value(value);
        }
        invocation.invoke()
    });
    assert_eq!(till.description(), "egg 2 None");
}

#[test]
fn the_result_converts_to_what_the_sender_expects() {
    let (till, _token) = hooked(sel!(count), |invocation| {
        invocation.proceed()?;
        let count = invocation.take_result_value()?.downcast::<i64>()?;
        assert!(!invocation.has_result());
        invocation.set_result_value((count + 100).into())?;
        note(refusal(invocation.set_result_value(256.into())));
        Ok(())
    });
    assert_eq!(till.count(), 101);
    assert_eq!(
        notes(),
        ["-[Till count]: the result has the wrong type: expected `u8`, found `i32`"]
    );
}

#[test]
fn what_cannot_cross_threads_never_becomes_a_value() {
    let (till, _token) = hooked(sel!(lend:), |invocation| {
        note(refusal(invocation.arg_value(0)));
        invocation.proceed()?;
        note(refusal(invocation.result_value()));
        note(refusal(invocation.take_result_value()));
        Ok(())
    });
    assert_eq!(Rc::strong_count(&till.lend(Rc::new(1))), 1);
    assert_eq!(notes().iter().filter(|text| text.contains("`Rc<u8>: Send + Sync`")).count(), 3);
}
