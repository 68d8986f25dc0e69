//! `perform` and `instantiate`.

use std::rc::Rc;

use objrt::prelude::*;
use objrt::{CallError, limits};
use objrt_tests::support::{Drops, Tracked, note, notes, panic_message};

use crate::refusal;

#[objc_class]
#[derive(Default)]
struct Desk {
    drawers: u8,
}

#[objc_class]
impl Desk {
    #[constructor]
    fn new(drawers: u8) -> Self {
        Self { base: Object::new(), drawers }
    }

    fn file(&self, text: &str, level: u8) -> String {
        note("file");
        format!("{text}@{level}")
    }

    fn tidy(&self) {}

    fn label(&self, name: Option<&str>, size: Option<u16>, scale: &f64) -> String {
        format!("{name:?} {size:?} {scale}")
    }

    fn keep(&self, first: Option<Tracked>, level: u8) -> u8 {
        drop(first);
        level
    }

    fn jam(&self, _owned: Tracked, _lent: &Tracked, fails: bool) {
        assert!(!fails, "jammed");
    }

    fn echo(&self, value: Value) -> Value {
        value
    }

    fn is_beside(&self, other: &Desk) -> bool {
        !other.is_same_object(self)
    }

    fn local(&self) -> Rc<u8> {
        note("local");
        Rc::new(1)
    }

    fn material() -> String {
        "oak".into()
    }
}

#[objc_class(extends = Desk)]
#[derive(Default)]
struct Bureau;

#[objc_class]
impl Bureau {
    fn file(&self, text: &str, level: u8) -> String {
        super.file(text, level) + "!"
    }
}

#[objc_class]
struct Secretary {
    desk: Id<Desk>,
}

#[objc_class]
impl Secretary {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.invoke_with_target(&self.desk)
    }
}

/// A desk, and an object that forwards to one: arguments are converted at different stages.
fn receivers() -> [Id<Object>; 2] {
    let desk = Id::new(Desk::default());
    [desk.clone().upcast(), Id::new(Secretary { base: Object::new(), desk }).upcast()]
}

#[test]
fn perform_lends_and_converts_arguments() {
    for desk in receivers() {
        let filed = desk.perform(sel!(file:level:), vec!["tax".into(), 3.into()]).unwrap();
        assert_eq!(filed.downcast::<String>().unwrap(), "tax@3");
        assert!(desk.perform(sel!(tidy), vec![]).unwrap().is_nil());
    }
}

#[test]
fn nil_and_plain_values_fill_options() {
    for desk in receivers() {
        let label = |args: [Value; 3]| desk.perform(sel!(label:size:scale:), args).unwrap();
        assert_eq!(label([Value::nil(), Value::nil(), 2.into()]).to_string(), "None None 2");
        assert_eq!(
            label(["a".into(), 7.into(), 0.5.into()]).to_string(),
            "Some(\"a\") Some(7) 0.5"
        );
        let name = Value::new(Some("b".to_owned()));
        assert_eq!(label([name, Value::nil(), 1.into()]).to_string(), "Some(\"b\") None 1");
    }
}

#[test]
fn a_bad_argument_names_the_method_and_parameter_and_nothing_runs() {
    for desk in receivers() {
        let file = |args: Vec<Value>| refusal(desk.perform(sel!(file:level:), args));
        assert_eq!(
            file(vec!["tax".into(), 300.into()]),
            "-[Desk file:level:]: argument 1 is out of range: 300 does not fit in `u8` (parameter `level`)"
        );
        assert_eq!(
            file(vec![1.into(), 1.into()]),
            "-[Desk file:level:]: argument 0 has the wrong type: expected `&str`, found `i32` (parameter `text`)"
        );
        assert!(file(vec!["tax".into(), Value::nil()]).ends_with("(parameter `level`)"));
        assert!(file(vec!["tax".into()]).ends_with("the message has 1 (missing `level`)"));
        let many = (0..40).map(Value::from).collect();
        assert!(file(many).ends_with("the message has 40 (it takes `text`, `level`)"));
    }
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn a_converted_argument_drops_once_whether_or_not_the_method_runs() {
    for desk in receivers() {
        let drops = Drops::default();
        let keep =
            |level: i32| desk.perform(sel!(keep:level:), [Value::new(drops.track()), level.into()]);
        assert!(keep(1).is_ok());
        assert_eq!(drops.count(), 1);
        assert!(keep(-1).is_err());
        assert_eq!(drops.count(), 2);
    }
}

#[test]
fn owned_and_lent_arguments_drop_once_even_if_the_method_panics() {
    for desk in receivers() {
        let drops = Drops::default();
        let jam = |fails: bool| {
            let args = [Value::new(drops.track()), Value::new(drops.track()), fails.into()];
            desk.perform(sel!(jam:lent:fails:), args)
        };
        // The second round finds the method cached.
        for round in 1..=2 {
            assert_eq!(panic_message(|| jam(true)), "jammed");
            jam(false).unwrap();
            assert_eq!(drops.count(), 4 * round);
        }
    }
}

#[test]
fn a_cached_method_gives_way_to_a_later_hook_or_replacement() {
    let class = ClassBuilder::new("PerformedDesk", Desk::class()).register().unwrap();
    let desk = class.instantiate(vec![1.into()]).unwrap();
    let file = || desk.perform(sel!(file:level:), ["a".into(), 1_u8.into()]).unwrap().to_string();
    assert_eq!([file(), file()], ["a@1", "a@1"]);
    let hook = Hook::new(method!(Desk::file), |_, args, next| next.call(args) + "?");
    let token = hook.in_class(class).install().unwrap();
    assert_eq!(file(), "a@1?");
    drop(token);
    let shred = imp!(|_: &Desk, _text: &str, _level: u8| -> String { "shredded".into() });
    class.add_method(sel!(file:level:), shred).unwrap();
    assert_eq!([file(), file()], ["shredded", "shredded"]);
}

#[test]
fn a_method_can_take_and_return_a_value() {
    for desk in receivers() {
        assert!(desk.perform(sel!(echo:), [5_u8.into()]).unwrap().ty().is::<u8>());
        let large = desk.perform(sel!(echo:), [Value::new([7_u64; 9])]).unwrap();
        assert_eq!(large.downcast::<[u64; 9]>().unwrap(), [7; 9]);
    }
}

#[test]
fn an_object_argument_is_checked_by_class() {
    let desk = Id::new(Desk::default());
    let bureau: Id<Object> = Id::new(Bureau::default()).upcast();
    assert_eq!(desk.perform(sel!(is_beside:), [bureau.into()]).unwrap().as_bool(), Some(true));
    assert!(desk.perform(sel!(is_beside:), [Id::new(Object::new()).into()]).is_err());
    assert!(refusal(desk.perform(sel!(is_beside:), [1.into()])).contains("found `i32`"));
}

#[test]
fn overrides_and_class_methods_are_reached() {
    let filed = Id::new(Bureau::default()).perform(sel!(file:level:), ["a".into(), 1.into()]);
    assert_eq!(filed.unwrap().as_str(), Some("a@1!"));
    assert_eq!(Bureau::class().perform(sel!(material), []).unwrap().as_str(), Some("oak"));
}

#[test]
fn a_hook_sees_the_declared_types_and_never_a_bad_call() {
    let desk = Id::new(Desk::default());
    let hook = Hook::selector(Desk::class(), sel!(file:level:), |invocation| {
        note(format!("level {}", invocation.arg::<u8>(1)?));
        invocation.proceed()
    });
    let _token = hook.on(&desk).install().unwrap();
    for _ in 0..2 {
        desk.perform(sel!(file:level:), ["a".into(), 9_i64.into()]).unwrap();
        assert_eq!(notes(), ["level 9", "file"]);
        assert!(desk.perform(sel!(file:level:), [true.into(), 9.into()]).is_err());
        assert_eq!(notes(), [""; 0]);
    }
}

#[test]
fn a_result_that_cannot_be_a_value_is_refused_before_the_method_runs() {
    assert!(refusal(Id::new(Desk::default()).perform(sel!(local), [])).contains("Send + Sync"));
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn a_selector_in_text_is_looked_up_and_never_interned() {
    let desk = Id::new(Desk::default());
    assert!(desk.perform_named("tidy", []).is_ok());
    assert_eq!(
        refusal(desk.perform_named("tidyy", [])),
        "Desk: unrecognized selector \"tidyy\"; did you mean `tidy`?"
    );
    assert_eq!(Sel::lookup("tidyy"), None);
    let error = desk.perform_named(&"x".repeat(limits::MAX_NAME_LEN + 1), []).unwrap_err();
    assert!(
        matches!(error, SendError::Call(error) if matches!(*error, CallError::TooLarge { .. }))
    );
}

#[test]
fn an_unplaced_receiver_is_an_error() {
    let desk = Desk::default();
    assert!(refusal(desk.perform(sel!(tidy), [])).contains("has not placed"));
    assert!(refusal(desk.perform_named("tidy", [])).contains("has not placed"));
    assert!(refusal(desk.value_for_key("drawers")).contains("has not placed"));
    assert!(refusal(desk.perform_json("tidy", ().into())).contains("has not placed"));
}

#[test]
fn instantiate_converts_arguments_too() {
    let desk = Desk::class().instantiate(vec![4.into()]).unwrap();
    assert_eq!(desk.downcast_ref::<Desk>().unwrap().drawers, 4);
    assert_eq!(
        refusal(Desk::class().instantiate(vec![(-4).into()])),
        "+[Desk new]: argument 0 is out of range: -4 does not fit in `u8` (parameter `drawers`)"
    );
}

#[test]
fn untyped_code_is_held_to_the_declared_result() -> Result<(), SendError> {
    #[objc_class]
    #[derive(Default)]
    struct Scale;
    #[objc_class]
    impl Scale {
        fn weigh(&self, _case: i32) -> u64 {
            0
        }
    }

    let echo = |invocation: &mut Invocation| match *invocation.arg::<i32>(0)? {
        0 => Ok(()),
        1 => invocation.set_result_value("one".into()),
        number => invocation.set_result_value(number.into()),
    };
    let builder = ClassBuilder::new("ScriptedScale", Scale::class());
    let scripted = builder.method(sel!(weigh:), Imp::from_invocation(echo)).register()?;
    let (scripted, hooked) = (scripted.instantiate([])?, Id::new(Scale::default()));
    let _token = Hook::selector(Scale::class(), sel!(weigh:), echo).on(&hooked).install()?;
    let proxy = Id::new(WeakProxy::new(&scripted));
    for object in [&*scripted, hooked.as_ref(), proxy.as_ref()] {
        let weigh = |case: i32| object.perform(sel!(weigh:), [case.into()]);
        assert!(weigh(3)?.ty().is::<u64>());
        assert!(matches!(weigh(1), Err(SendError::ResultType { .. })));
        assert!(matches!(weigh(-1), Err(SendError::ResultType { .. })));
        assert!(matches!(weigh(0), Err(SendError::NoResult { .. })));
    }
    Ok(())
}
