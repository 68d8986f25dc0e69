//! The usual derives work on a class as on any struct.

use std::collections::{BTreeMap, HashSet};
use std::marker::PhantomData;
use std::net::Ipv4Addr;

use objrt::prelude::*;
use objrt_tests::scenes::{Holder, Node};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{from_str, from_value, json, to_string, to_value};

use crate::refusal;

#[objc_class]
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Device {
    serial: u128,
    #[property]
    ports: Prop<BTreeMap<u16, Ipv4Addr>>,
}

#[objc_class(extends = Device)]
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Switch {
    vlans: BTreeMap<u8, bool>,
}

#[objc_class(extends = Switch)]
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Router {
    default_route: Option<Ipv4Addr>,
    #[serde(alias = "hops", default = "most_hops")]
    max_hops: u8,
    #[serde(skip)]
    uptime: u32,
}

fn most_hops() -> u8 {
    64
}

fn router(serial: u128) -> Router {
    let ports = BTreeMap::from([(80, Ipv4Addr::LOCALHOST)]).into();
    let base =
        Switch { base: Device { serial, ports, ..Device::default() }, vlans: [(2, true)].into() };
    Router { base, default_route: Some(Ipv4Addr::BROADCAST), max_hops: 9, uptime: 0 }
}

#[track_caller]
fn assert_round_trip<T: PartialEq + Serialize + DeserializeOwned>(value: T, json: &str) {
    assert_eq!(to_string(&value).unwrap(), json);
    assert!(from_str::<T>(json).unwrap() == value);
    // A `serde_json::Value` sorts the keys.
    assert!(from_value::<T>(to_value(&value).unwrap()).unwrap() == value);
}

#[test]
fn inherited_fields_come_first_and_a_prop_is_its_value() {
    assert_round_trip(
        router(1),
        r#"{"serial":1,"ports":{"80":"127.0.0.1"},"vlans":{"2":true},"defaultRoute":"255.255.255.255","maxHops":9}"#,
    );
    let wide = to_string(&router(u128::MAX)).unwrap();
    assert_eq!(from_str::<Router>(&wide).unwrap(), router(u128::MAX));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(19), failure_persistence: None, cases: 64, ..Config::default() })]

    #[test]
    fn fields_are_read_in_any_order(fields in Just(vec![
        r#""serial":1"#,
        r#""ports":{"80":"127.0.0.1"}"#,
        r#""vlans":{"2":true}"#,
        r#""defaultRoute":"255.255.255.255""#,
        r#""hops":9"#,
    ]).prop_shuffle()) {
        prop_assert_eq!(from_str::<Router>(&format!("{{{}}}", fields.join(","))).unwrap(), router(1));
    }
}

#[test]
fn a_format_that_does_not_describe_itself_works() {
    let bytes = postcard::to_allocvec(&router(7)).unwrap();
    assert_eq!(bytes, [7, 1, 80, 127, 0, 0, 1, 1, 2, 1, 1, 255, 255, 255, 255, 9]);
    assert_eq!(postcard::from_bytes::<Router>(&bytes).unwrap(), router(7));
    assert!(postcard::from_bytes::<Router>(&bytes[..9]).is_err());
}

#[test]
fn missing_unknown_and_repeated_fields_are_as_in_any_struct() {
    let read = |more: &str| from_str::<Router>(&format!(r#"{{{more}"ports":{{}},"vlans":{{}}}}"#));
    assert_eq!(read(r#""serial":1,"#).unwrap().max_hops, 64);
    assert!(refusal(read("")).starts_with("missing field `serial`"));
    assert!(refusal(read(r#""serial":1,"ports":{},"#)).starts_with("duplicate field `ports`"));
    for unknown in ["colour", "uptime", "base", "$base"] {
        let error = refusal(read(&format!(r#""{unknown}":1,"serial":1,"#)));
        assert!(error.contains(&format!("field `{unknown}`")), "{error}");
    }
    let error = refusal(read(r#""serial":1,"colour":1,"#));
    assert!(
        error.contains("expected one of `serial`, `ports`, `vlans`, `defaultRoute`"),
        "{error}"
    );
    assert!(from_str::<Switch>(r#"{"colour":[1],"serial":1,"ports":{},"vlans":{}}"#).is_ok());
}

#[test]
fn equality_and_hashing_take_in_inherited_fields() {
    assert!(router(1) == router(1) && router(1) != router(2));
    assert_ne!(router(1), Router { max_hops: 1, ..router(1) });
    let changed = router(1);
    changed.ports.set(BTreeMap::new());
    assert_eq!(HashSet::from([router(1), router(2), router(1), changed]).len(), 3);
    let hash = |router| {
        std::hash::BuildHasher::hash_one(
            &std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(),
            router,
        )
    };
    assert_ne!(hash(router(1)), hash(router(2)));

    let (one, twin) = (Id::new(router(1)), Id::new(router(1)));
    assert!(*one == *twin && *one == router(1));
    assert!(one != twin, "an `Id` still sends `isEqual:`");
}

#[test]
fn a_subclass_writes_the_private_fields_of_another_crates_class() {
    #[objc_class(extends = Holder<u8>)]
    #[derive(PartialEq, Serialize, Deserialize)]
    struct Dial {
        #[serde(skip_serializing_if = "Self::is_zero", default)]
        angle: i8,
    }

    impl Dial {
        fn is_zero(angle: &i8) -> bool {
            *angle == 0
        }
    }

    let dial = |layer, angle| Dial { base: Holder { base: Node::new("a", layer), item: 2 }, angle };
    assert_round_trip(dial(Some(1), 3), r#"{"name":"a","layer":1,"item":2,"angle":3}"#);
    assert_round_trip(dial(None, 0), r#"{"name":"a","item":2}"#);
}

#[test]
fn a_generic_class_asks_only_what_its_fields_need() {
    struct Opaque;

    #[objc_class(extends = Holder<Vec<T>>)]
    #[derive(PartialEq, Serialize, Deserialize)]
    struct Tagged<T: Send + Sync, Tag: Send + Sync, const N: usize> {
        #[serde(default)]
        spare: Option<T>,
        #[serde(skip)]
        tag: PhantomData<Tag>,
    }

    let base = Holder { base: Node::new("t", None), item: vec![1_u8] };
    let tagged = Tagged::<u8, Opaque, 2> { base, spare: Some(2), tag: PhantomData };
    assert_round_trip(tagged, r#"{"name":"t","item":[1],"spare":2}"#);
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Size {
    width: u8,
}

#[objc_class(extends = Node)]
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Frame {
    #[serde(flatten)]
    size: Size,
}

#[test]
fn flattened_fields_work_at_any_level() {
    #[objc_class(extends = Frame)]
    #[derive(Default, PartialEq, Serialize, Deserialize)]
    struct Window {
        title: String,
    }

    #[derive(Default, PartialEq, Serialize, Deserialize)]
    struct Place {
        x: i8,
    }

    #[objc_class(extends = Window)]
    #[derive(Default, PartialEq, Serialize, Deserialize)]
    struct Panel {
        #[serde(flatten)]
        place: Place,
    }

    let frame = Frame { base: Node::new("f", None), size: Size { width: 3 } };
    let panel = Panel { base: Window { base: frame, title: "t".into() }, place: Place { x: -1 } };
    assert_round_trip(panel, r#"{"name":"f","width":3,"title":"t","x":-1}"#);
}

#[test]
fn container_attributes_work() {
    #[objc_class(extends = Node)]
    #[derive(Default, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type", default)]
    struct Label {
        text: String,
    }

    #[objc_class]
    #[derive(Default, PartialEq, Serialize, Deserialize)]
    #[serde(transparent)]
    struct Count {
        count: u8,
    }

    #[objc_class(extends = Count)]
    #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
    #[serde(from = "(u8, bool)", into = "(u8, bool)")]
    struct Tally {
        is_final: bool,
    }

    impl Clone for Count {
        fn clone(&self) -> Self {
            Self { count: self.count, ..Self::default() }
        }
    }

    impl From<(u8, bool)> for Tally {
        fn from((count, is_final): (u8, bool)) -> Self {
            Self { base: Count { count, ..Count::default() }, is_final }
        }
    }

    impl From<Tally> for (u8, bool) {
        fn from(tally: Tally) -> Self {
            (tally.count, tally.is_final)
        }
    }

    #[objc_class(extends = Count)]
    #[derive(Default, Serialize)]
    struct Score;

    assert_round_trip(Label::default(), r#"{"name":"","type":"Label","text":""}"#);
    assert!(from_str::<Label>(r#"{"name":""}"#).unwrap() == Label::default());
    assert_round_trip(Count::default(), "0");
    assert_round_trip(Tally::from((2, true)), "[2,true]");
    assert_eq!(
        refusal(to_string(&Score::default())),
        "the superclass of Score is not written as a struct or a map",
    );
}

#[test]
fn derives_and_fields_can_be_conditional_and_the_root_can_be_named() {
    #[objc_class(extends = Object)]
    #[cfg_attr(test, derive(Default, core::cmp::PartialEq, serde::Serialize))]
    #[cfg_attr(not(test), derive(Eq))]
    #[derive(serde::Deserialize)]
    struct Gauge {
        #[cfg(not(test))]
        absent: u8,
        #[cfg_attr(test, serde(rename = "n"))]
        level: f32,
    }

    assert_round_trip(Gauge { level: 0.5, ..Gauge::default() }, r#"{"n":0.5}"#);
}

#[test]
fn a_name_that_an_ancestor_has_is_an_error_both_ways() {
    #[objc_class(extends = Switch)]
    #[derive(Default, Serialize, Deserialize)]
    struct Clashing {
        serial: u8,
    }

    #[objc_class(extends = Node)]
    #[derive(Default, Serialize)]
    struct Hidden {
        layer: u8,
    }

    #[objc_class(extends = Frame)]
    #[derive(Default, Serialize)]
    struct Wide {
        width: u8,
    }

    #[objc_class(extends = Switch)]
    #[derive(Default, Serialize, Deserialize)]
    struct Renamed {
        #[serde(rename = "own_serial")]
        serial: u8,
    }

    let shared = "Clashing and an ancestor both have a field \"serial\"";
    assert!(refusal(to_string(&Clashing::default())).starts_with(shared));
    assert!(refusal(from_value::<Clashing>(json!({"serial": 1}))).starts_with(shared));
    assert!(refusal(to_string(&Hidden::default())).contains("\"layer\""));
    assert!(refusal(to_string(&Wide::default())).contains("\"width\""));
    assert_eq!(to_value(Renamed::default()).unwrap()["own_serial"], 0);
}

mod hexadecimal {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(number: &u32, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&format_args!("{number:x}"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
        u32::from_str_radix(&String::deserialize(input)?, 16).map_err(Error::custom)
    }
}

#[objc_class]
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Lamp {
    #[property]
    #[serde(with = "hexadecimal", rename = "rgb")]
    colour: Prop<u32>,
    #[cfg_attr(test, serde(default, skip_serializing_if = "str::is_empty"))]
    label: Prop<String>,
    #[serde(default = "Self::full")]
    level: Prop<u8>,
}

impl Lamp {
    fn full() -> u8 {
        100
    }
}

#[objc_class(extends = Lamp)]
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Beacon<T: Send + Sync> {
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    signals: Prop<Vec<T>>,
}

#[objc_class]
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Slot<T: Send + Sync> {
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    item: Prop<Option<T>>,
}

#[test]
fn the_fns_that_attributes_name_see_a_prop_as_its_value() {
    let lamp: Lamp = from_str(r#"{"rgb": "ff00"}"#).unwrap();
    assert_eq!((lamp.colour.get(), lamp.level.get()), (0xff00, 100));
    assert_eq!(to_string(&lamp).unwrap(), r#"{"rgb":"ff00","level":100}"#);
    assert!(from_str::<Lamp>(r#"{"rgb": "0", "base": 1}"#).is_err());

    for text in [r#"{"rgb":"a","level":1}"#, r#"{"rgb":"a","label":"x","level":1,"signals":[2]}"#] {
        assert_eq!(to_string(&from_str::<Beacon<u8>>(text).unwrap()).unwrap(), text);
    }
    for text in ["{}", r#"{"item":1}"#] {
        assert_eq!(to_string(&from_str::<Slot<u8>>(text).unwrap()).unwrap(), text);
    }
}
