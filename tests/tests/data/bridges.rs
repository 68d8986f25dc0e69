//! Methods by their Rust names, `super` and `Imp`s with values, `&mut` arguments, and keys observed.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use objrt::prelude::*;
use objrt::{Bridge, Unpacked};
use objrt_tests::scenes::{Holder, Node};
use serde_json::{Value as Json, json};

use crate::refusal;

#[objc_class]
#[derive(Default)]
struct Mixer {
    #[property]
    gains: Prop<Vec<u8>>,
    #[property(weak)]
    next: Prop<Weak<Mixer>>,
    #[property(readonly)]
    model: Prop<u8>,
    #[property(readonly)]
    volume: Prop<u8>,
}

#[objc_class]
impl Mixer {
    #[selector("scaleSample:by:")]
    fn scale(&self, sample: f32, by: u8) -> f32 {
        sample * f32::from(by)
    }

    fn log(&self, line: &str, lines: &mut Vec<String>, count: &mut u8) {
        lines.push(line.to_owned());
        *count += 1;
    }

    fn fill(&self, samples: &mut [i16]) {
        samples.fill(1);
    }

    fn tune(&self, pitch: u8);

    fn set_volume(&self, volume: u8) {
        self.volume.set(volume.min(11));
    }

    fn brand() -> String {
        "Acme".into()
    }
}

#[objc_class(extends = Mixer)]
#[derive(Default)]
struct Console;

fn selector(class: Class, name: &str) -> Option<Sel> {
    class.method_named(name).map(|method| method.selector())
}

#[test]
fn a_method_is_found_by_its_rust_name() {
    let class = Console::class();
    assert_eq!(selector(class, "scale"), Some(sel!(scaleSample:by:)));
    assert_eq!(selector(class, "set_gains"), Some(sel!(set_gains:)));
    assert_eq!(selector(class.metaclass(), "brand"), Some(sel!(brand)));
    assert_eq!(selector(Holder::<u8>::class(), "name"), Some(sel!(name)));
    assert!(class.method_named("tune").unwrap().is_declared_only());
    for unknown in ["brand", "scaleSample", "scaleSample:by:", "", "no_such_mixer_method"] {
        assert_eq!(selector(class, unknown), None);
    }
    assert!(Sel::lookup("no_such_mixer_method").is_none());
}

#[test]
fn an_untyped_override_keeps_its_name_and_calls_super() {
    let class = ClassBuilder::new("Limiter", Console::class()).register().unwrap();
    let limit = Imp::from_invocation(move |call| {
        let scaled =
            call.target().perform_super(class, call.selector(), &mut call.arg_values()?)?;
        call.set_result_value(scaled.as_f64().unwrap().min(1.0).into())
    });
    class.add_method(sel!(scaleSample:by:), limit).unwrap();
    class.add_method(sel!(mute:), imp!(|_: &Mixer, _on: bool| {})).unwrap();
    assert_eq!(class.method_named("scale").unwrap().class(), class);
    assert_eq!(selector(class, "mute"), Some(sel!(mute:)));

    // `super` is that of the method's class, not of the receiver's.
    let below = ClassBuilder::new("SoftLimiter", class).register().unwrap();
    let mixer = below.instantiate([]).unwrap().downcast::<Mixer>().unwrap();
    assert_eq!((mixer.scale(0.25, 2), mixer.scale(0.25, 8)), (0.5, 1.0));

    let plain = Id::new(Mixer::default());
    assert!(refusal(plain.perform_super(class, sel!(model), &mut [])).contains("`Limiter`"));
    assert!(
        refusal(plain.perform_super(Mixer::class(), sel!(model), &mut [])).contains("unrecognized")
    );
    assert!(plain.perform_super(Object::class(), sel!(hash), &mut []).is_err());
    let brand = class.perform_super(class.metaclass(), sel!(brand), &mut []).unwrap();
    assert_eq!(brand.as_str(), Some("Acme"));
}

#[test]
fn an_imp_runs_with_values_and_past_any_hook() {
    let (mixer, method) =
        (Id::new(Mixer::default()), Mixer::class().method_named("scale").unwrap());
    let _hook = Hook::instead(method!(Mixer::scale), |_, _| 0.0).on(&mixer).install().unwrap();
    let run = |on: &Object, by: i32| {
        method.imp().perform(on, method.selector(), &mut [0.1.into(), by.into()])
    };
    assert_eq!(run(&mixer, 2).unwrap().downcast(), Ok(0.2_f32));
    assert!(refusal(run(&mixer, 300)).contains("out of range"));
    assert!(refusal(run(&Id::new(Node::default()), 2)).contains("`Mixer`"));
}

fn log(to: &Object, count: i32) -> (Result<Value, SendError>, String) {
    let mut args = [
        "b".into(),
        vec!["a"].into_iter().map(Value::from).collect::<Vec<_>>().into(),
        count.into(),
    ];
    (to.perform_mut(sel!(log:lines:count:), &mut args), format!("{args:?}"))
}

#[test]
fn a_caller_sees_what_became_of_its_mut_arguments() {
    let mixer = Id::new(Mixer::default());
    for receiver in
        [mixer.clone().upcast(), Id::new(objrt::WeakProxy::new(&mixer)).upcast::<Object>()]
    {
        assert_eq!(log(&receiver, 1).1, r#"[(), ["a", "b"], 2]"#);
    }
    let (outcome, args) = log(&mixer, 300);
    assert!(outcome.is_err());
    assert_eq!(args, r#"[(), ["a"], 300]"#);

    let mut args = [vec![0, 0].into()];
    mixer.perform_mut(sel!(fill:), &mut args).unwrap();
    assert_eq!(args[0].downcast_ref::<[i16]>().unwrap(), [1, 1]);
    let mut surplus: Vec<_> = (0..20).map(Value::from).collect();
    assert!(refusal(mixer.perform_mut(sel!(log:lines:count:), &mut surplus)).contains("argument"));
}

#[test]
fn an_untyped_hook_writes_through_a_mut_argument() {
    let mixer = Id::new(Mixer::default());
    let hook = Hook::selector(Mixer::class(), sel!(log:lines:count:), |call| {
        assert!(call.write_arg_value(2, 300.into()).is_err());
        call.write_arg_value(1, vec!["x".to_owned()].into())?;
        call.write_arg_value(2, 7.0.into())?;
        call.proceed()
    });
    let _token = hook.on(&mixer).install().unwrap();
    let (mut lines, mut count) = (vec!["old".to_owned()], 0);
    mixer.log("y", &mut lines, &mut count);
    assert_eq!((lines, count), (vec!["x".to_owned(), "y".to_owned()], 8));
    assert_eq!(log(&mixer, 1).1, r#"[(), ["x", "b"], 8]"#);
}

#[test]
fn a_slice_keeps_its_length_and_a_shared_argument_is_not_written() {
    let mixer = Id::new(Mixer::default());
    let write = |call: &mut Invocation| call.write_arg_value(0, vec![4, 5].into());
    let _tokens = [sel!(fill:), sel!(log:lines:count:)].map(|selector| {
        Hook::selector(Mixer::class(), selector, write).on(&mixer).install().unwrap()
    });
    let (mut two, mut three) = ([0_i16; 2], [0_i16; 3]);
    mixer.fill(&mut two);
    let error = refusal(try_msg_send![mixer, fill: &mut three[..]]);
    assert!(error.contains("cannot change its length"), "{error}");
    assert_eq!((two, three), ([4, 5], [0; 3]));
    let error =
        refusal(try_msg_send![mixer, log: "a", lines: &mut Vec::<String>::new(), count: &mut 0_u8]);
    assert!(error.contains("expected `&mut str`, found `&str`"), "{error}");
}

#[derive(Clone, Default)]
struct Heard(Arc<Mutex<Vec<String>>>);

impl Heard {
    fn by_key(&self, object: &Object, key: &str) -> Token {
        let heard = self.clone();
        object.observe_key(key, move |_, old, new| heard.note(format!("{old} to {new}"))).unwrap()
    }

    fn note(&self, text: String) {
        self.0.lock().unwrap().push(text);
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

#[test]
fn observers_by_key_and_typed_ones_take_turns() {
    for is_key_first in [true, false] {
        let (mixer, heard) = (Id::new(Console::default()), Heard::default());
        let typed = heard.clone();
        let first = is_key_first.then(|| heard.by_key(&mixer, "gains"));
        let _typed = property!(Mixer::gains)
            .observe(&mixer, move |_, _, new| typed.note(format!("{new:?}")));
        let token = first.unwrap_or_else(|| heard.by_key(&mixer, "gains"));
        mixer.set_gains(vec![1]);
        let mut expected = ["[] to [1]", "[1]"];
        expected.rotate_left(usize::from(!is_key_first));
        assert_eq!(heard.take(), expected);

        drop(token);
        mixer.set_value_for_key("gains", vec![2.0].into()).unwrap();
        assert_eq!(heard.take(), ["[2]"]);
    }
}

#[test]
fn weak_hand_set_and_computed_properties_are_observed_by_key() {
    let (mixer, heard) = (Id::new(Mixer::default()), Heard::default());
    let _tokens = ["next", "volume"].map(|key| heard.by_key(&mixer, key));
    mixer.set_next(Some(mixer.clone()));
    mixer.set_volume(20);
    assert_eq!(heard.take(), [format!("nil to {mixer}"), "0 to 11".into()]);
    assert!(refusal(mixer.observe_key("model", |_, _, _| {})).ends_with("is read-only"));
    assert!(refusal(mixer.observe_key("scale", |_, _, _| {})).contains("has no property"));
    assert!(Mixer::default().observe_key("gains", |_, _, _| {}).is_err());

    let _token = heard.by_key(&mixer, "gains");
    let ignore = Hook::instead(method!(Mixer::set_gains), |_, _| {}).on(&mixer).priority(i32::MIN);
    let _ignore = ignore.install().unwrap();
    mixer.set_gains(vec![1]);
    assert_eq!(heard.take(), ["[] to []"]);
}

#[test]
fn a_local_observer_gets_local_values() {
    #[objc_class(unsendable)]
    #[derive(Default)]
    struct Pedal<T: Clone + Default> {
        #[property]
        patch: Prop<Rc<T>>,
    }

    let (pedal, heard) = (Id::new(Pedal::<u8>::default()), Rc::new(RefCell::new(Vec::new())));
    let list = heard.clone();
    let observer =
        move |_: &Object, _, new: Value| list.borrow_mut().push(*new.downcast::<Rc<u8>>().unwrap());
    let _token = pedal.observe_key_local("patch", observer).unwrap();
    pedal.set_patch(Rc::new(3));
    assert_eq!(*heard.borrow(), [3]);
}

/// A language whose values are JSON, with no objects.
struct JsonBridge;

impl Bridge for JsonBridge {
    type Value = Json;
    type Error = SendError;

    fn unpack(&self, json: &Json) -> Result<Unpacked<Json>, SendError> {
        Ok(match json {
            Json::Bool(flag) => Unpacked::Bool(*flag),
            Json::Number(own) => {
                own.as_i128().map_or(Unpacked::Float(own.as_f64().unwrap()), Unpacked::Integer)
            }
            Json::Array(items) => Unpacked::Sequence(items.clone()),
            _ => Unpacked::Nil,
        })
    }

    fn pack(&self, value: Unpacked<Json>) -> Result<Json, SendError> {
        Ok(match value {
            Unpacked::Bool(flag) => flag.into(),
            Unpacked::Integer(integer) => json!(integer),
            Unpacked::Float(float) => float.into(),
            Unpacked::Sequence(items) => items.into(),
            _ => Json::Null,
        })
    }

    fn refill(&self, _: &Json, new: Json) -> Result<(), SendError> {
        Err(SendError::other(format!("now {new}")))
    }

    fn error(&self, error: SendError) -> SendError {
        error
    }
}

#[objc_class(extension)]
impl Mixer {
    fn clips(&self, level: u64, floor: i8, is_strict: bool, margin: f64) -> bool {
        (level, floor, is_strict, margin) == (u64::MAX, -128, true, 2.0)
    }
}

#[test]
fn a_bridge_gets_the_same_answers_from_a_cold_cache_a_warm_one_and_a_hook() {
    let mixer = Id::new(Mixer::default());
    let send = |name, args: Json| {
        JsonBridge.send(&mixer, selector(Mixer::class(), name).unwrap(), args.as_array().unwrap())
    };
    for round in 0..3 {
        let pass =
            || Hook::matching(Pointcut::all(), Invocation::proceed).on(&mixer).install().unwrap();
        let _hook = (round == 2).then(pass);
        assert_eq!(send("scale", json!([0.1, 2])).unwrap(), 0.2);
        assert_eq!(send("scale", json!([1, 2.0])).unwrap(), 2.0);
        assert_eq!(send("clips", json!([u64::MAX, -128, true, 2])).unwrap(), true);
        assert_eq!(send("set_volume", json!([3])).unwrap(), Json::Null);
        assert_eq!(send("volume", json!([])).unwrap(), 3);
        for bad in
            [json!([1, 256]), json!([1e300, 1]), json!([true, 1]), json!([1]), json!([1, 1, 1])]
        {
            assert!(send("scale", bad).is_err());
        }
        assert_eq!(refusal(send("fill", json!([[0, 0]]))), "now [1,1]");
    }
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Take(u8, u8, #[serde(skip)] u8);

#[objc_class(extension)]
impl Mixer {
    fn review(&self, take: &mut Take);

    fn silence(&self, level: &mut Option<u8>) {
        *level = None;
    }
}

#[test]
fn an_argument_that_a_script_leaves_alone_keeps_what_did_not_cross() {
    let class = ClassBuilder::new("Reviewer", Mixer::class()).register().unwrap();
    let read = Imp::from_invocation(|call| {
        JsonBridge.answer(call, |_, args| {
            assert_eq!(args, [json!([1, 2])]);
            Ok(Json::Null)
        })
    });
    class.add_method(sel!(review:), read).unwrap();
    let mut take = Take(1, 2, 3);
    class.instantiate([]).unwrap().downcast::<Mixer>().unwrap().review(&mut take);
    assert_eq!((take.0, take.1, take.2), (1, 2, 3));
}

#[test]
fn an_option_that_a_method_empties_is_refilled() {
    let mixer = Id::new(Mixer::default());
    assert_eq!(refusal(JsonBridge.send(&mixer, sel!(silence:), &[json!(3)])), "now null");
    assert!(JsonBridge.send(&mixer, sel!(silence:), &[Json::Null]).is_ok());
}
