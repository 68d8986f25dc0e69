//! What a `Value` holds, and what it converts to.

use objrt::prelude::*;
use objrt_tests::support::Drops;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::refusal;

#[objc_class]
#[derive(Default)]
struct Animal;

#[objc_class(extends = Animal)]
#[derive(Default)]
struct Cat;

#[test]
fn a_number_converts_to_every_type_that_has_it() {
    assert_eq!(Value::from(255).downcast::<u8>().unwrap(), 255);
    assert_eq!(Value::from(-128_i64).downcast::<i8>().unwrap(), -128);
    assert_eq!(Value::from(3.0).downcast::<usize>().unwrap(), 3);
    assert_eq!(Value::from(0.5).downcast::<f32>().unwrap(), 0.5);
    assert_eq!(Value::from(1_u64 << 53).downcast::<f64>().unwrap(), 9_007_199_254_740_992.0);
    assert_eq!(Value::from(i128::MIN).downcast::<f32>().unwrap(), i128::MIN as f32);
    assert_eq!(u128::try_from(Value::from(u64::MAX)).unwrap(), u128::from(u64::MAX));
    assert_eq!(Value::from(f64::INFINITY).downcast::<f32>().unwrap(), f32::INFINITY);
    assert!(Value::from(f64::NAN).downcast::<f32>().unwrap().is_nan());
}

#[test]
fn a_conversion_that_would_lose_anything_is_refused() {
    assert_eq!(refusal(Value::from(256).downcast::<u8>()), "256 does not fit in `u8`");
    assert_eq!(refusal(Value::from(-1).downcast::<u128>()), "-1 does not fit in `u128`");
    assert_eq!(refusal(Value::from(1.5).downcast::<i64>()), "1.5 does not fit in `i64`");
    assert!(Value::from(1e-300).downcast::<f32>().is_err());
    assert!(Value::from(1e300).downcast::<f32>().is_err());
    assert!(Value::from((1_u64 << 53) + 1).downcast::<f64>().is_err());
    for special in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert!(Value::from(special).downcast::<i128>().is_err());
    }
}

#[test]
fn the_edges_where_casts_saturate_are_refused() {
    assert!(Value::from(u64::MAX).downcast::<f64>().is_err());
    assert!(Value::from(i64::MAX).downcast::<f64>().is_err());
    assert!(Value::from(u128::MAX).downcast::<f64>().is_err());
    assert!(Value::from(u128::MAX).downcast::<f32>().is_err());
    assert!(Value::from(i128::MAX).downcast::<f64>().is_err());
    assert!(Value::from(u64::MAX as f64).downcast::<u64>().is_err());
    assert!(Value::from(u128::MAX as f64).downcast::<u128>().is_err());
}

#[test]
fn numbers_bools_and_text_do_not_become_each_other() {
    assert_eq!(refusal(Value::from(1).downcast::<bool>()), "expected `bool`, found `i32`");
    assert!(Value::from(true).downcast::<u8>().is_err());
    assert!(Value::from("1").downcast::<u8>().is_err());
    assert!(Value::from(1).downcast::<String>().is_err());
    assert_eq!(refusal(Value::nil().downcast::<u8>()), "expected `u8`, found nil");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn integers_convert_as_try_from_does(bits: i128, shift in 0..128_u32) {
        let integer = bits >> shift;
        prop_assert_eq!(Value::from(integer).downcast::<u8>().ok(), integer.try_into().ok());
        prop_assert_eq!(Value::from(integer).downcast::<i32>().ok(), integer.try_into().ok());
        prop_assert_eq!(Value::from(integer).as_u64(), integer.try_into().ok());
    }

    #[test]
    fn an_integer_is_a_float_when_its_digits_fit_the_mantissa(bits: u64, shift in 0..64_u32) {
        let integer = bits >> shift | 1;
        let float = Value::from(integer).downcast::<f32>().ok();
        prop_assert_eq!(float.is_some(), integer < 1 << f32::MANTISSA_DIGITS);
        prop_assert!(float.is_none_or(|float| Value::from(float).as_u64() == Some(integer)));
    }
}

#[test]
fn nil_is_unit_and_every_none() {
    assert!(Value::nil().is_nil() && Value::from(()).is_nil() && Value::from(None::<u8>).is_nil());
    assert!(Value::new(None::<String>).is_nil() && !Value::from(0).is_nil());
    assert_eq!(Value::nil().downcast::<Option<String>>().unwrap(), None);
    assert!(Value::nil().downcast::<Option<Id<Object>>>().unwrap().is_none());
}

#[test]
fn a_value_goes_into_and_comes_out_of_some() {
    assert_eq!(Value::from("a").downcast::<Option<String>>().unwrap().unwrap(), "a");
    assert_eq!(Value::new(Some("a".to_owned())).downcast::<String>().unwrap(), "a");
    assert_eq!(Value::new(Some(7_i64)).downcast::<Option<u8>>().unwrap(), Some(7));
    assert!(Value::new(Some(700_i64)).downcast::<Option<u8>>().is_err());
}

#[test]
fn accessors_borrow_and_leave_the_value() {
    let text = Value::from("Ann");
    assert_eq!((text.as_str(), text.as_i64(), text.as_bool()), (Some("Ann"), None, None));
    assert_eq!(text.downcast_ref::<String>().unwrap(), "Ann");
    assert_eq!(Value::new("static").as_str(), Some("static"));
    assert_eq!(Value::from(vec![1_u8, 2]).downcast_ref::<[u8]>().unwrap(), [1, 2]);
    let number = Value::from(-2_i8);
    assert_eq!((number.as_i64(), number.as_u64(), number.as_f64()), (Some(-2), None, Some(-2.0)));
    assert_eq!(Value::from(true).as_bool(), Some(true));
}

#[test]
fn an_object_is_taken_as_any_class_that_it_is_of() {
    let cat: Id<Animal> = Id::new(Cat::default()).upcast();
    let value = Value::from(cat.clone());
    assert!(value.as_object().unwrap().is_same_object(&cat));
    assert!(value.downcast_ref::<Cat>().is_some());
    assert!(value.downcast::<Id<Cat>>().is_ok());
    assert!(Value::from(Id::new(Animal::default())).downcast::<Id<Cat>>().is_err());
    assert_eq!(Value::from(Cat::class()).as_object().unwrap().as_class(), Some(Cat::class()));
}

#[test]
fn a_refused_value_comes_back_whole_and_drops_once() {
    let drops = Drops::default();
    let value = Value::new([drops.track(), drops.track(), drops.track(), drops.track()]);
    let value = value.downcast::<String>().unwrap_err().into_value();
    assert_eq!(drops.count(), 0);
    drop(value);
    assert_eq!(drops.count(), 4);
}

#[test]
fn a_value_is_cloned_if_its_type_is_known_to_clone() {
    struct Unique;
    assert_eq!(Value::from("a").try_clone().unwrap().as_str(), Some("a"));
    assert!(Value::new(Unique).try_clone().is_none());
}

#[test]
fn a_value_is_never_wrapped_twice() {
    assert!(Value::new(Value::from(1_u8)).ty().is::<u8>());
    assert_eq!(Value::from(1_u8).downcast::<Value>().unwrap().as_i64(), Some(1));
}

#[test]
fn values_display_as_a_person_would_write_them() {
    let values = [Value::nil(), 1.5.into(), "a b".into(), vec![1_u8].into(), Cat::class().into()];
    assert_eq!(values.map(|value| value.to_string()), ["nil", "1.5", "a b", "[1]", "Cat"]);
}
