//! Calls by name allocate nothing for plain values, and keep nothing of unknown names.
//!
//! This is a binary of its own because it replaces the allocator.

use allocation_counter::measure;
use objrt::prelude::*;
use serde_json::Value as Json;

#[objc_class]
#[derive(Default)]
struct Meter {
    #[property]
    level: Prop<u16>,
}

#[objc_class]
impl Meter {
    #[export]
    fn mix(&self, count: u8, scale: f64, is_on: bool, limit: Option<u32>) -> f64 {
        if is_on && limit.is_none() { f64::from(count) * scale } else { 0.0 }
    }

    fn store(&self, value: Value, level: u8) -> bool {
        value.is_nil() && level > 0
    }
}

#[objc_class]
#[derive(Default)]
struct Relay {
    meter: Id<Meter>,
}

#[objc_class]
impl Relay {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.invoke_with_target(&self.meter)
    }
}

/// Answers every message.
#[objc_class]
#[derive(Default)]
struct Sink;

#[objc_class]
impl Sink {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.set_default_result()
    }
}

fn receivers() -> [Id<Object>; 2] {
    [Id::new(Meter::default()).upcast(), Id::new(Relay::default()).upcast()]
}

#[test]
fn numbers_bools_and_nil_are_stored_converted_and_passed_without_allocating() {
    for meter in receivers() {
        let calls = || {
            let args = [3_i128.into(), 2.into(), true.into(), Value::nil()];
            let mixed = meter.perform(sel!(mix:scale:is_on:limit:), args).unwrap();
            meter.set_value_for_key("level", mixed).unwrap();
            assert_eq!(meter.value_for_key_path("level").unwrap().downcast::<i8>().unwrap(), 6);
        };
        calls();
        assert_eq!(measure(calls).count_total, 0);
    }
}

#[test]
fn a_large_value_is_freed_whether_or_not_the_call_is_refused() {
    for meter in receivers() {
        let calls = || {
            let store = |level: i32| {
                meter.perform(sel!(store:level:), [Value::new([0_u8; 99]), level.into()])
            };
            assert!(store(1).is_ok() && store(-1).is_err());
        };
        calls();
        assert_eq!(measure(calls).bytes_current, 0);
    }
}

#[test]
fn a_million_unknown_names_leave_memory_flat() {
    let receivers: [Id<Object>; 2] =
        [Id::<Meter>::default().upcast(), Id::<Sink>::default().upcast()];
    let try_name = |index: usize| {
        // Each way in gets an eighth of the names.
        let (receiver, name) = (&receivers[index % 2], &format!("name{index}"));
        assert!(match index / 2 % 4 {
            0 => receiver.perform_json(name, Json::Null).is_err(),
            1 => receiver.perform_named(name, []).is_err(),
            2 => receiver.value_for_key_path(name).is_err(),
            _ => receiver.set_value_for_key(name, Value::nil()).is_err(),
        });
    };
    (0..8).for_each(try_name);
    assert_eq!(measure(|| (8..1_000_008).for_each(try_name)).bytes_current, 0);
}

#[objc_class]
struct Ticket {
    _seat: u8,
}

#[objc_class]
impl Ticket {
    #[constructor]
    fn new(seat: u8) -> Self {
        Self { base: Object::new(), _seat: seat }
    }
}

#[test]
fn a_constructor_keeps_nothing_once_its_object_has_gone() {
    let make = || drop(Ticket::class().instantiate([7.into()]).unwrap());
    make();
    assert_eq!(measure(make).bytes_current, 0);
}
