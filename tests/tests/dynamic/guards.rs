//! A crash guard, which rescues typed sends, leaves a bad call by name an error.

use objrt::prelude::*;
use serde_json::json;

#[objc_class]
#[derive(Default)]
struct Gauge {
    #[property]
    level: Prop<u8>,
}

#[objc_class]
impl Gauge {
    #[export]
    fn raise(&self, by: u8) {
        self.set_level(self.level() + by);
    }

    #[export]
    fn calibrate(&self);
}

#[test]
fn a_guard_turns_no_bad_call_into_a_success() {
    let gauge = Id::new(Gauge::default());
    let _guard =
        CrashGuard::new().on_report(|_| {}).matching(Pointcut::tree(Gauge::class())).install();
    gauge.calibrate();

    assert!(gauge.perform(sel!(calibrate), []).is_err());
    assert!(gauge.perform(sel!(raise:), []).is_err());
    assert!(gauge.perform(sel!(raise:), [256.into()]).is_err());
    assert!(gauge.perform_named("explode", []).is_err());
    assert!(gauge.value_for_key("depth").is_err());
    assert!(gauge.set_value_for_key("level", "high".into()).is_err());
    assert!(gauge.perform_json("calibrate", json!([])).is_err());
    assert!(gauge.perform_json("explode", json!([])).is_err());
    assert!(gauge.perform_json("raise", json!([256])).is_err());
    assert!(Gauge::class().instantiate(vec![1.into()]).is_err());
    assert_eq!(gauge.level(), 0);
}
