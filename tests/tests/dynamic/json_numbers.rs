//! A JSON number means the same wherever it stands, and comes back as it was written.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::num::NonZeroU32;

use objrt::limits::MAX_JSON_DEPTH;
use objrt::prelude::*;
use objrt_tests::support::{note, notes};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::refusal;

/// Sends JSON to an export that takes the type, and returns its argument.
macro_rules! echo {
    ($ty:ty, $json:expr) => {{
        #[objc_class]
        #[derive(Default)]
        struct Echo;

        #[objc_class]
        impl Echo {
            #[export]
            fn echo(&self, data: $ty) -> $ty {
                data
            }
        }

        Id::new(Echo::default()).perform_json("echo", Json::Array(vec![$json]))
    }};
}

#[derive(Deserialize, Serialize)]
struct Plain<T> {
    n: T,
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "kind")]
enum Internal<T> {
    Other { n: f64 },
    It { n: T },
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "t", content = "c")]
enum Adjacent<T> {
    It(T),
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum Either<A, B> {
    Left(A),
    Right(B),
}

#[derive(Deserialize, Serialize)]
struct Flat<T> {
    name: String,
    #[serde(flatten)]
    rest: T,
}

#[derive(Deserialize, Serialize)]
struct Both<A, B> {
    a: A,
    b: B,
}

#[derive(Deserialize, Serialize)]
struct Newtype<T>(T);

#[derive(Deserialize, Serialize)]
struct Pair<T>(bool, T);

#[derive(Deserialize, Serialize)]
enum External<T> {
    Newtype(T),
    Tuple(bool, T),
    Struct { n: T },
}

fn internal(n: impl Serialize) -> Json {
    json!({"kind": "It", "n": n})
}

/// What was sent, and the answer.
type Exchange = (Json, Result<Json, SendError>);

/// Defines a function that sends a number as the type, in each kind of place.
macro_rules! everywhere {
    ($name:ident: $ty:ty) => {
        fn $name(n: &Json) -> Vec<Exchange> {
            let long = [vec![Json::Null; 40], vec![n.clone()]].concat();
            let tuple = json!({"Tuple": [true, n]});
            let all = json!([{"Newtype": n}, tuple, {"Struct": {"n": n}}]);
            everywhere! {
                $ty => n.clone(),
                Vec<External<Newtype<$ty>>> => all,
                Internal<$ty> => internal(n),
                Adjacent<$ty> => json!({"t": "It", "c": n}),
                Either<String, $ty> => n.clone(),
                Either<Vec<bool>, Plain<$ty>> => json!({"n": n}),
                Flat<Plain<$ty>> => json!({"name": "a", "n": n}),
                Flat<BTreeMap<String, $ty>> => json!({"name": "a", "x": n, "y": n}),
                Flat<Internal<$ty>> => json!({"name": "a", "kind": "It", "n": n}),
                Internal<Vec<Option<$ty>>> => internal(long),
                Internal<(f64, Pair<$ty>, f64)> => internal(json!([1e300, [true, n], 1e300])),
                Internal<Both<[u8; 3], $ty>> => internal(json!({"a": [1, 2, 3], "b": n})),
                Internal<Both<Json, $ty>> => internal(json!({"a": [2.0, 1e300], "b": n})),
                Vec<Internal<$ty>> => json!([{"kind": "Other", "n": 1e300}, internal(n)]),
                BTreeMap<u8, External<Internal<$ty>>> => json!({"7": {"Newtype": internal(n)}})
            }
        }
    };
    ($($ty:ty => $json:expr),*) => {
        vec![$({
            let sent = $json;
            (sent.clone(), echo!($ty, sent))
        }),*]
    };
}

everywhere!(as_f32: f32);
everywhere!(as_f64: f64);
everywhere!(as_i64: i64);

#[track_caller]
fn assert_echoed(exchanges: Vec<Exchange>) {
    for (sent, answer) in exchanges {
        assert_eq!(answer.map_err(|error| error.to_string()), Ok(sent));
    }
}

#[track_caller]
fn assert_refused(exchanges: Vec<Exchange>, reason: &str) {
    for (sent, answer) in exchanges {
        let error = refusal(answer);
        assert!(error.contains(reason) || error.contains("any variant"), "{sent}: {error}");
    }
}

#[test]
fn an_f32_comes_back_as_it_was_written() {
    for float in [19.99, -0.1, 500.0, 0.0, 3.402_823_5e38, 1e-45] {
        assert_echoed(as_f32(&json!(float)));
    }
}

#[test]
fn an_f64_keeps_every_digit_and_its_whole_range() {
    for float in [f64::from(19.99_f32), 1e300, -1e-300, 500.0] {
        assert_echoed(as_f64(&json!(float)));
    }
}

#[test]
fn a_float_refuses_what_it_would_change() {
    for number in [json!(1e300), json!(-1e39), json!(1e-300), json!(16_777_217), json!(-16_777_217)]
    {
        for (sent, answer) in as_f32(&number) {
            assert!(refusal(answer).ends_with("does not fit in f32"), "{sent}");
        }
    }
    assert_refused(as_f64(&json!(u64::MAX)), "does not fit in f64");
}

#[test]
fn a_whole_float_is_an_integer() {
    for integer in [500_i64, -3, 0, (1 << 52) - 1, 1 - (1 << 52)] {
        let exchanges = as_i64(&json!(integer)).into_iter().zip(as_i64(&json!(integer as f64)));
        assert_echoed(exchanges.map(|((sent, _), (_, answer))| (sent, answer)).collect());
    }
    assert_echoed(as_i64(&json!(i64::MAX)));
    let all = echo!((u8, i8, u64, usize, NonZeroU32), json!([255.0, -128.0, 1e15, -0.0, 1.0]));
    assert_eq!(all.unwrap(), json!([255, -128, 10_u64.pow(15), 0, 1]));
}

#[test]
fn a_fraction_or_a_float_out_of_range_is_no_integer() {
    for float in [500.5, 1e19, -1e19, 1e300, 1e-300] {
        assert_refused(as_i64(&json!(float)), "expected i64");
    }
    assert!(refusal(echo!(Internal<u8>, internal(256.0))).ends_with("integer, expected u8"));
    assert!(refusal(echo!(u64, json!(u64::MAX as f64))).ends_with("expected u64"));
}

#[test]
fn the_error_is_of_the_bad_field_and_not_of_a_whole_float_before_it() {
    let answer = echo!(Internal<Both<u8, bool>>, internal(json!({"a": 1.0, "b": "no"})));
    assert!(refusal(answer).ends_with("expected a boolean"));
}

#[test]
fn a_flattened_option_is_not_lost_to_a_whole_float() {
    let answer = echo!(Flat<Option<Plain<u8>>>, json!({"name": "a", "n": 2.0}));
    assert_eq!(answer.unwrap(), json!({"name": "a", "n": 2}));
}

#[derive(Deserialize, Serialize)]
struct Logged<T> {
    #[serde(flatten, skip_serializing)]
    _all: BTreeMap<String, Json>,
    #[serde(flatten)]
    data: T,
}

#[test]
fn a_field_that_a_flattened_map_has_seen_is_still_checked() {
    let send = |a: f64| echo!(Logged<Both<Vec<f32>, u8>>, json!({"a": [a], "b": 2.0}));
    assert_eq!(send(0.1).unwrap(), json!({"a": [0.1], "b": 2}));
    assert!(refusal(send(1e300)).ends_with("does not fit in f32"));
}

#[test]
fn an_untagged_enum_is_checked_by_the_variant_that_it_takes() {
    type Shapes = Either<Both<f32, bool>, Both<f64, String>>;
    type Missing = Either<Both<f32, bool>, BTreeMap<String, f64>>;
    type Columns = Either<Vec<u64>, Vec<f32>>;
    assert_echoed(everywhere! {
        Either<u64, f32> => json!(16_777_217),
        Either<u64, f64> => json!(500.0),
        Either<u64, Json> => json!(500.0),
        Either<f64, f32> => json!(1e300),
        Shapes => json!({"a": 1e300, "b": "wide"}),
        Missing => json!({"a": 1e300}),
        Columns => json!([16_777_217, 1])
    });
    let answers = [
        echo!(Either<u64, f32>, json!(1e300)),
        echo!(Either<f32, f64>, json!(1e300)),
        echo!(Shapes, json!({"a": 1e300, "b": true})),
        echo!(Either<Both<f64, bool>, Both<f32, String>>, json!({"a": 1e300, "b": "narrow"})),
        echo!(Either<(f64, bool), (f32, String)>, json!([1e300, "narrow"])),
        echo!(Columns, json!([16_777_217, 0.5])),
        echo!(Either<Both<f64, Vec<u8>>, Both<f32, Vec<u16>>>, json!({"a": 1e300, "b": [1, 300]})),
    ];
    for answer in answers {
        assert!(refusal(answer).ends_with("does not fit in f32"));
    }
    let answer = echo!(Either<Both<f64, bool>, Both<u8, u8>>, json!({"a": 1.0, "b": 2.0}));
    assert_eq!(answer.unwrap(), json!({"a": 1, "b": 2}));
}

/// A list that refuses to be short.
#[derive(Deserialize, Serialize)]
#[serde(try_from = "Vec<T>")]
struct Polygon<T>(Vec<T>);

impl<T> TryFrom<Vec<T>> for Polygon<T> {
    type Error = &'static str;

    fn try_from(points: Vec<T>) -> Result<Self, Self::Error> {
        if points.len() < 40 { Err("too few points") } else { Ok(Self(points)) }
    }
}

#[test]
fn a_type_that_validates_itself_hides_no_number() {
    let send = |a: f64, b: f64| {
        echo!(Internal<Both<Polygon<f32>, f32>>, internal(json!({"a": vec![a; 50], "b": b})))
    };
    assert_eq!(send(0.1, 0.2).unwrap()["n"]["b"], 0.2);
    assert!(refusal(send(1e300, 0.2)).ends_with("does not fit in f32"));
    assert!(refusal(send(0.1, 1e300)).ends_with("does not fit in f32"));
}

thread_local! {
    static READS: Cell<usize> = const { Cell::new(0) };
}

/// Counts how often it is read.
#[derive(Serialize)]
struct Counted<T>(T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Counted<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        READS.set(READS.get() + 1);
        T::deserialize(deserializer).map(Self)
    }
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "kind")]
enum Tree {
    List { id: Counted<u64>, children: Vec<Tree> },
    Pair { id: Counted<u64>, left: Box<Tree>, right: Box<Tree> },
}

fn list_tree(depth: u32) -> Json {
    let children = if depth == 0 { vec![] } else { vec![list_tree(depth - 1); 8] };
    json!({"kind": "List", "id": u64::MAX, "children": children})
}

fn pair_tree(depth: u32) -> Json {
    let Some(inner) = depth.checked_sub(1).map(pair_tree) else { return list_tree(0) };
    json!({"kind": "Pair", "id": u64::MAX, "left": inner, "right": inner})
}

#[test]
fn a_large_argument_is_read_a_few_times_over() {
    const LEN: usize = 5000;
    let (floats, ids) = (vec![1e300; LEN], vec![u64::MAX; LEN]);
    let mut map: Json = (0..LEN).map(|index| (index.to_string(), 1e300)).collect();
    map["name"] = "a".into();
    assert_echoed(everywhere! {
        Internal<Vec<Counted<f64>>> => internal(&floats),
        Vec<Internal<Counted<u64>>> => json!(vec![internal(u64::MAX); LEN]),
        Flat<BTreeMap<String, Counted<f64>>> => map,
        Either<Vec<Counted<u64>>, Vec<f64>> => json!(ids),
        Internal<Both<String, Vec<Counted<u64>>>> =>
            internal(json!({"a": "é".repeat(500_000), "b": ids})),
        Json => json!({"floats": floats, "ids": ids, "whole": 1.0}),
        Tree => list_tree(4)
    });
    let answer = echo!(Internal<Vec<Counted<u8>>>, internal(vec![1.0; LEN]));
    assert_eq!(answer.unwrap(), internal(vec![1; LEN]));
    assert!(READS.get() < 7 * LEN * 20, "{}", READS.get());

    let answer = echo!(Internal<(Vec<f64>, f32)>, internal((floats, 1e300)));
    assert!(refusal(answer).ends_with("does not fit in f32"));
}

#[test]
fn a_large_field_is_not_read_again_for_each_number_beside_it() {
    type Table = BTreeMap<u8, BTreeMap<u8, Counted<u8>>>;
    let row: BTreeMap<_, _> = (0..30).map(|key| (key, 0)).collect();
    let table: BTreeMap<_, _> = (0..30).map(|key| (key, &row)).collect();
    assert_echoed(everywhere! {
        Both<Table, Vec<Internal<u64>>> => json!({"a": table, "b": vec![internal(u64::MAX); 5000]})
    });
    assert!(READS.get() < 10 * 900, "{}", READS.get());
    assert_echoed(everywhere!(Tree => pair_tree(10)));
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum Knot {
    Leaf(u64),
    Pair(Box<Knot>, Box<Knot>),
}

#[test]
fn an_argument_that_has_no_small_samples_is_refused_past_the_limit() {
    let knot = |depth| (0..depth).fold(json!(u64::MAX), |inner, _| json!([inner, inner]));
    let send = |depth| echo!(Knot, knot(depth));
    assert_eq!(send(6).unwrap(), knot(6));
    assert!(refusal(send(10)).ends_with("would read it more than 512 times"));
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum Chain {
    End(u64),
    Link { next: Box<Chain> },
    Named { next: Box<Chain>, name: Option<String> },
}

#[test]
fn variants_that_multiply_at_each_level_are_stopped_by_the_limit() {
    let chain = |depth| (0..depth).fold(json!(u64::MAX), |next, _| json!({"next": next}));
    let send = |depth| echo!(Chain, chain(depth));
    assert_eq!(send(8).unwrap(), chain(8));
    assert!(refusal(send(60)).ends_with("would read it more than 512 times"));
}

#[test]
fn a_number_at_the_deepest_level_is_checked() {
    let leaf = json!({"kind": "List", "id": 1.0, "children": []});
    let wrap = |left| json!({"kind": "Pair", "id": u64::MAX, "left": left, "right": list_tree(0)});
    let deep = |leaf| (2..MAX_JSON_DEPTH).fold(leaf, |inner, _| wrap(inner));
    let expected = deep(json!({"kind": "List", "id": 1, "children": []}));
    assert_eq!(echo!(Tree, deep(leaf)).unwrap(), expected);
}

#[objc_class]
#[derive(Default)]
struct Till;

#[objc_class]
impl Till {
    #[export]
    async fn price(&self, cents: u64) -> Option<f32> {
        Some(cents as f32 / 100.0)
    }

    fn count(&self, plain: Plain<u64>) -> u64 {
        plain.n
    }

    #[export]
    fn digits(&self, natural: u128, signed: i128) -> String {
        format!("{natural} {signed}")
    }
}

#[tokio::test]
async fn an_async_export_follows_the_same_rules() {
    let price = Id::new(Till::default()).perform_json_async("price", json!([1999.0])).await;
    assert_eq!(price.unwrap().to_string(), "19.99");
}

#[test]
fn a_float_too_large_to_be_sure_of_is_no_integer() {
    for text in ["9007199254740993.0", "9007199254740991.0", "-4503599627370496.5", "1e18"] {
        let float: Json = text.parse().unwrap();
        assert_refused(as_i64(&float), "expected i64");
        assert_echoed(as_f64(&float));
    }
    let digits = |args| Id::new(Till::default()).perform_json("digits", args);
    assert_eq!(digits(json!([1e15, -1e15])).unwrap(), format!("{0} -{0}", 10_u128.pow(15)));
    assert!(refusal(digits(json!([1e20, 0]))).ends_with("expected u128"));
    // A `Value`'s float was never parsed.
    let exact = Id::new(Till::default()).perform(sel!(count:), [Value::map([("n", 1e18)])]);
    assert_eq!(exact.unwrap().as_u64(), Some(10_u64.pow(18)));
}

#[objc_class]
#[derive(Deserialize, Serialize)]
struct Crate {
    count: u8,
    inside: Option<Id<Crate>>,
}

#[objc_class]
impl Crate {
    #[init]
    fn init(&self) {
        note(format!("+{}", self.count));
    }

    #[dealloc]
    fn dealloc(&self) {
        note(format!("-{}", self.count));
    }
}

#[test]
fn an_object_is_set_up_once_however_often_its_argument_is_read() {
    type Load = (Id<Crate>, Internal<(Id<Crate>, u32, f32)>);
    let pack = |count: Json, inside| json!({"Crate": {"count": count, "inside": inside}});
    let send = |inner: Json, whole: Json, float: f64| {
        let nest = pack(json!(3), pack(inner, Json::Null));
        echo!(Load, json!([pack(json!(1), Json::Null), internal((nest, whole, float))]))
    };
    for inner in [json!(2), json!(2.0)] {
        for whole in [json!(500), json!(500.0)] {
            for float in [0.5, 2.0, 1e30, 1e300] {
                assert_eq!(send(inner.clone(), whole.clone(), float).is_ok(), float < 1e300);
                let mut notes = notes();
                notes[3..].sort();
                assert_eq!(notes, ["+1", "+2", "+3", "-1", "-2", "-3"], "{inner} {whole} {float}");
            }
        }
    }
}

#[test]
fn a_list_of_text_is_refused_by_the_place_of_its_first_other_value() {
    assert_eq!(echo!(Vec<String>, json!(["a", "b"])).unwrap(), json!(["a", "b"]));
    let error = refusal(echo!(Vec<String>, json!(["a", 7, "c"])));
    assert!(error.ends_with("`data[1]`: invalid type: integer, expected a string"), "{error}");
}

#[test]
fn an_f32_in_a_value_goes_to_json_and_back() {
    assert_eq!(Value::from(19.99_f32).to_json(), Some(json!(19.99)));
    assert_eq!(Value::new(Some(19.99_f32)).to_json(), Some(json!(19.99)));
    for float in [19.99, 7.038_531e-26, f32::MAX, f32::MIN_POSITIVE, 1e20] {
        let json = Value::from(float).to_json().unwrap();
        assert_eq!(Value::from(json).downcast::<f32>().unwrap(), float);
    }
}
