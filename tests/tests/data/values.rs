//! Sequences, maps, `Result`s and serde's types, to and from `Value`s.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use objrt::Unpacked;
use objrt::prelude::*;
use objrt_tests::scenes::Node;
use objrt_tests::support::Drops;
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::refusal;

#[objc_class]
#[derive(Default)]
struct Crate;

#[objc_class(unsendable)]
#[derive(Default)]
struct Forklift {
    _driver: Rc<()>,
}

#[objc_class]
impl Forklift {
    fn fleet(&self, others: Vec<Id<Forklift>>) -> Vec<Id<Forklift>> {
        others.into_iter().chain([self.retain()]).collect()
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Load {
    Bulk { tonnes: f32, bays: Vec<u8> },
    Parcel { from: Id<Node> },
}

#[derive(Debug, Serialize, Deserialize)]
struct Order {
    loads: Vec<Load>,
    #[serde(default)]
    notes: BTreeMap<u8, String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Speed {
    Slow,
    Exactly(f32),
}

struct Unique(#[expect(dead_code, reason = "it counts its drop")] Box<dyn Send + Sync>);

#[objc_class]
#[derive(Default)]
struct Depot;

#[objc_class]
impl Depot {
    fn sum(&self, weights: &[f32]) -> f32 {
        weights.iter().sum()
    }

    fn grid(&self, rows: Vec<VecDeque<Option<i16>>>) -> Vec<VecDeque<Option<i16>>> {
        rows
    }

    fn crates(&self, bays: HashMap<String, Vec<Id<Crate>>>) -> Result<Vec<Id<Crate>>, String> {
        Some(bays.into_values().flatten().collect())
            .filter(|all: &Vec<_>| !all.is_empty())
            .ok_or("empty".into())
    }

    fn shape(&self, corner: (u8, String), sides: [u8; 2], tags: Option<&BTreeSet<u8>>) -> String {
        format!("{corner:?} {sides:?} {tags:?}")
    }

    fn report(&self, outcome: Result<u8, Speed>) -> String {
        format!("{outcome:?}")
    }

    fn book(&self, order: Order) -> Order {
        order
    }

    fn open(&self, path: &Path) -> io::Result<PathBuf> {
        Err(io::Error::other(path.display().to_string()))
    }

    fn keep(&self, items: VecDeque<Unique>) -> usize {
        items.len()
    }
}

fn list<const N: usize>(items: [Value; N]) -> Value {
    Vec::from(items).into()
}

fn call<const N: usize>(name: &str, args: [Value; N]) -> Result<Value, SendError> {
    Id::new(Depot::default()).perform(Depot::class().method_named(name).unwrap().selector(), args)
}

#[test]
fn a_fraction_goes_to_the_nearest_f32_wherever_it_stands() {
    assert_eq!(Value::from(0.123_456_789).downcast::<f32>().unwrap(), 0.123_456_79);
    assert_eq!(
        call("sum", [list([(0.1 + 0.2).into(), 1.into()])]).unwrap().downcast(),
        Ok(1.3_f32)
    );
    assert_eq!(
        refusal(call("sum", [vec![0.1, 1e300].into()])),
        "-[Depot sum:]: argument 0: at `[1]`: 1e300 does not fit in `f32` (parameter `weights`)",
    );
}

#[test]
fn sequences_convert_element_by_element_both_ways() {
    let rows = call("grid", [list([list([1.into(), Value::nil()]), vec![2.0].into()])]).unwrap();
    assert_eq!(rows.to_string(), "[[Some(1), None], [Some(2)]]");
    let mut rows = rows.downcast::<Vec<Value>>().unwrap();
    assert_eq!(rows.pop().unwrap().downcast::<Vec<u8>>().unwrap(), [2]);
    assert_eq!(
        refusal(rows.pop().unwrap().downcast::<Vec<u8>>()),
        "cannot make a `Vec<u8>`: at `[1]`: expected `u8`, found nil",
    );
}

#[test]
fn tuples_arrays_and_sets_are_sequences() {
    let corner = || list([1.into(), "a".into()]);
    let shape = |sides: Vec<i32>, tags| call("shape", [corner(), sides.into(), tags]);
    let text = shape(vec![2, 3], vec![5, 4].into()).unwrap();
    assert_eq!(text.as_str(), Some(r#"(1, "a") [2, 3] Some({4, 5})"#));
    assert!(shape(vec![2, 3], Value::nil()).unwrap().to_string().ends_with("None"));
    assert!(refusal(shape(vec![2], Value::nil())).contains("expected 2 elements, found 1"));
}

#[test]
fn objects_in_maps_and_results_stay_the_same_objects() {
    let one = Id::new(Crate::default());
    let bays = |item: Value| Value::map([("east bay", list([item]))]);
    let found = call("crates", [bays(one.clone().upcast::<Object>().into())]).unwrap();
    let found = found.downcast::<Result<Value, Value>>().unwrap().unwrap();
    assert!(found.downcast::<Vec<Value>>().unwrap()[0].as_object().unwrap().is_same_object(&one));

    let error = refusal(call("crates", [bays(Id::new(Depot::default()).into())]));
    assert!(
        error.contains(r#"at `["east bay"][0]`: expected `Id<Crate>`, found `Id<Depot>`"#),
        "{error}"
    );
    let Ok(Unpacked::Result(Err(text))) = call("crates", [list([])]).unwrap().unpack() else {
        panic!()
    };
    assert_eq!(text.as_str(), Some("empty"));

    let map = Value::from(
        BTreeMap::from([("a", 1_u8)])
            .into_iter()
            .map(|(key, n)| (key.to_owned(), n))
            .collect::<HashMap<_, _>>(),
    );
    assert_eq!(map.downcast::<BTreeMap<String, Value>>().unwrap()["a"].as_i64(), Some(1));
}

#[test]
fn a_result_is_made_from_a_result_a_variant_or_a_plain_value() {
    let report = |outcome: Value| call("report", [outcome]).unwrap().to_string();
    assert_eq!(report(Ok::<_, ()>(1).into()), "Ok(1)");
    assert_eq!(report(Err::<(), _>("Slow").into()), "Err(Slow)");
    assert_eq!(report(Value::map([("Err", Value::map([("Exactly", 0.1)]))])), "Err(Exactly(0.1))");
    assert_eq!(report(2.into()), "Ok(2)");
    assert_eq!(report(json!({"Ok": 3}).into()), "Ok(3)");
    assert!(refusal(call("report", [Ok::<_, ()>(-1).into()])).contains("at `Ok`: -1 does not fit"));
}

#[test]
fn an_error_that_is_not_data_can_still_be_shown_and_sent() {
    let Ok(Unpacked::Result(Err(error))) = call("open", ["gate".into()]).unwrap().unpack() else {
        panic!()
    };
    let shown = std::thread::spawn(move || error.to_string()).join().unwrap();
    assert!(shown.contains("gate"), "{shown}");
}

#[test]
fn a_refused_container_comes_back_whole_and_each_element_drops_once() {
    let drops = Drops::default();
    let unique = || Value::new(Unique(Box::new(drops.track())));
    let refused =
        list([unique(), 1.into()]).downcast::<VecDeque<Unique>>().err().unwrap().into_value();
    assert_eq!((refused.downcast_ref::<[Value]>().unwrap().len(), drops.count()), (2, 0));
    assert!(call("keep", [refused]).is_err());
    assert_eq!(call("keep", [list([unique(), unique()])]).unwrap().as_u64(), Some(2));
    assert_eq!(drops.count(), 3);
}

fn order(load: Value) -> Value {
    Value::map([("loads", list([load])), ("notes", list([]))])
}

fn field(value: Value, name: &str) -> Value {
    let Ok(Unpacked::Map(fields)) = value.unpack() else { panic!("it is no map") };
    fields.into_iter().find(|(key, _)| key.as_str() == Some(name)).unwrap().1
}

#[test]
fn a_struct_is_made_from_a_map_and_comes_apart_as_one_with_its_objects_alive() {
    let sender = Id::new(Node::new("Ann", None));
    let parcel = Value::map([("kind", Value::from("Parcel")), ("from", sender.clone().into())]);
    let booked = call("book", [order(parcel)]).unwrap();
    assert_eq!(
        booked.downcast_ref::<Order>().unwrap().loads,
        [Load::Parcel { from: sender.clone() }]
    );
    assert_eq!(booked.to_json().unwrap()["loads"][0]["from"], json!({"Node": {"name": "Ann"}}));

    let load = field(booked, "loads").downcast::<Vec<Value>>().unwrap().remove(0);
    assert!(field(load, "from").as_object().unwrap().is_same_object(&sender));
    assert_eq!(Id::strong_count(&sender), 1);
}

#[test]
fn a_conversion_never_makes_an_object() {
    let parcel = |from| order(Value::map([("kind", Value::from("Parcel")), ("from", from)]));
    let saved = || json!({"Node": {"name": "Eve"}});
    assert!(refusal(call("book", [parcel(saved().into())])).contains("expected an object of Node"));
    assert!(Value::from(saved()).downcast::<Id<Object>>().is_err());
    assert!(call("book", [parcel(Value::map([("$object", 0)]))]).is_err());
    let other = parcel(Id::new(Crate::default()).into());
    assert!(refusal(call("book", [other])).contains("expected Node, found Crate"));
}

#[test]
fn values_and_deserializers_follow_the_rules_of_exports() {
    let param = Depot::class().method_named("book").unwrap().signature().params().unwrap()[0];
    let both = |tonnes: f64, bay: f64| {
        let load = json!({"kind": "Bulk", "tonnes": tonnes, "bays": [bay]});
        let plain = order(Value::deserialize(&load).unwrap());
        let read = param.deserialize(json!({"loads": [load]})).map_err(SendError::other);
        [call("book", [plain]), read.and_then(|order| call("book", [order]))]
    };
    for booked in both(0.1, 2.0) {
        let load = json!({"kind": "Bulk", "tonnes": 0.1, "bays": [2]});
        assert_eq!(booked.unwrap().to_json().unwrap()["loads"], json!([load]));
    }
    for booked in both(1e300, 2.0) {
        assert!(refusal(booked).contains("at `loads[0].tonnes`: the number does not fit in f32"));
    }
    for booked in both(0.1, 2.5) {
        assert!(refusal(booked).contains("at `loads[0].bays[0]`: invalid type: floating point"));
    }
}

#[test]
fn a_parameter_reads_what_lends_it_and_says_when_it_cannot() {
    let params =
        |name| Depot::class().method_named(name).unwrap().signature().params().unwrap().to_vec();
    assert!(params("shape")[2].deserialize(json!(null)).unwrap().is_nil());
    assert!(params("shape")[2].deserialize(json!([1])).unwrap().ty().is::<BTreeSet<u8>>());
    assert!(params("open")[0].deserialize(json!("a")).unwrap().ty().is::<PathBuf>());
    assert_eq!(
        refusal(params("keep")[0].deserialize(json!([]))),
        "`VecDeque<Unique>` is not known to be `Deserialize`",
    );
    let opaque = Value::new(Unique(Box::new(())));
    assert_eq!(refusal(serde_json::to_string(&opaque)), "`Unique` is not known to be `Serialize`");
    assert!(matches!(opaque.unpack(), Ok(Unpacked::Other(_))));
}

#[test]
fn a_value_is_written_as_its_own_type_would_be() {
    let rows = vec![VecDeque::from([Some(1_i16), None])];
    let bytes = postcard::to_allocvec(&rows).unwrap();
    assert_eq!(postcard::to_allocvec(&call("grid", [rows.into()]).unwrap()).unwrap(), bytes);
    let plain = Value::from_serialize(&(Speed::Slow, Speed::Exactly(f32::INFINITY), 'x')).unwrap();
    assert_eq!(plain.to_string(), r#"["Slow", {"Exactly": inf}, 'x']"#);
}

#[test]
fn an_object_that_cannot_be_saved_is_an_error_inside_any_value() {
    let objects = Value::from(vec![Id::new(Crate::default()).upcast::<Object>()]);
    let error = refusal(serde_json::to_string(&objects));
    assert_eq!(error, "the class Crate does not implement `Serialize`");
}

#[test]
fn values_nested_past_the_limit_are_refused() {
    let deep = (0..200).fold(Value::nil(), |inner, _| Value::map([("loads", inner)]));
    assert!(refusal(call("book", [deep])).contains("nested more than 128 deep"));
    let json = (0..200).fold(json!(null), |inner, _| json!([inner]));
    assert!(Value::deserialize(json).is_err());
}

#[test]
fn a_proxy_converts_once_it_finds_the_method() {
    let depot = Id::new(Depot::default());
    let proxy = Id::new(objrt::WeakProxy::new(&depot));
    assert_eq!(proxy.perform(sel!(sum:), [vec![1, 2].into()]).unwrap().as_i64(), Some(3));
    let order = order(Value::map([
        ("kind", Value::from("Parcel")),
        ("from", Id::new(Node::default()).into()),
    ]));
    assert!(proxy.perform(sel!(book:), [order]).unwrap().ty().is::<Order>());
    assert!(proxy.perform(sel!(sum:), [vec![true].into()]).is_err());
}

#[test]
fn an_untyped_hook_answers_with_plain_values() {
    let depot = Id::new(Depot::default());
    let answer = |value: fn() -> Value| {
        let hook =
            Hook::selector(Depot::class(), sel!(grid:), move |call| call.set_result_value(value()));
        let _token = hook.on(&depot).install().unwrap();
        try_msg_send![depot, grid: Vec::<VecDeque<Option<i16>>>::new() => Vec<VecDeque<Option<i16>>>]
    };
    assert_eq!(answer(|| list([vec![7].into()])).unwrap(), [[Some(7)]]);
    assert_eq!(
        refusal(answer(|| list([vec![70_000].into()]))),
        "-[Depot grid:]: the result: at `[0][0]`: 70000 does not fit in `Option<i16>`",
    );
}

#[test]
fn unsendable_objects_and_generic_classes_take_part() {
    let (lift, other) = (Id::new(Forklift::default()), Id::new(Forklift::default()));
    let fleet = lift.perform(sel!(fleet:), [list([other.into()])]).unwrap();
    let Ok(Unpacked::Sequence(fleet)) = fleet.unpack() else { panic!() };
    assert!(fleet[1].downcast_ref::<Forklift>().unwrap().is_same_object(&lift));

    #[objc_class]
    struct Shelf<T: Send + Sync> {
        _item: Option<T>,
    }

    #[objc_class]
    impl<T: Send + Sync> Shelf<T> {
        fn count(&self, items: Vec<T>) -> usize {
            items.len()
        }
    }

    let shelf = Id::new(Shelf::<Speed> { base: Object::new(), _item: None });
    assert_eq!(shelf.perform(sel!(count:), [vec!["Slow"].into()]).unwrap().as_u64(), Some(1));
}
