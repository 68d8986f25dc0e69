//! An `Id` is saved with its class's name, and comes back as that class.

use std::cell::Cell;
use std::rc::Rc;
use std::{io, thread};

use objrt::limits::MAX_OBJECT_DEPTH;
use objrt::prelude::*;
use objrt_tests::scenes::{Holder, Node};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, from_str, from_value, json, to_string, to_value};

use crate::refusal;

#[objc_protocol]
trait Measured {
    fn area(&self) -> u32;
}

#[objc_class]
#[derive(Default, Serialize, Deserialize)]
pub struct Part {
    #[property]
    parts: Prop<Vec<Id<Part>>>,
    #[property(weak)]
    #[serde(skip)]
    owner: Prop<Weak<Part>>,
}

#[objc_class]
impl Part {
    #[init]
    fn adopt_parts(&self) {
        self.parts.get().iter().for_each(|part| part.set_owner(Some(self.retain())));
    }

    fn weight(&self) -> u32 {
        self.parts().iter().map(|part| part.weight()).sum()
    }
}

#[objc_class(extends = Part)]
#[derive(Default, Serialize, Deserialize)]
struct Bolt {
    grams: u32,
    #[serde(default)]
    nut: Option<Id<Part>>,
}

#[objc_class]
impl Bolt {
    fn weight(&self) -> u32 {
        self.grams
    }
}

#[objc_class]
impl Measured for Bolt {
    fn area(&self) -> u32 {
        1
    }
}

#[objc_class(extends = Part)]
#[derive(Default)]
struct Secret;

#[objc_class(extends = Part)]
#[derive(Default, Serialize)]
struct WriteOnly;

fn bolt(grams: u32) -> Id<Part> {
    Id::new(Bolt { grams, ..Bolt::default() }).upcast()
}

fn holding(parts: Vec<Id<Part>>) -> Id<Part> {
    Id::new(Part { parts: parts.into(), ..Part::default() })
}

#[test]
fn a_tree_comes_back_with_its_own_classes_and_is_set_up() {
    let tree = holding(vec![bolt(2), holding(vec![bolt(3)])]);
    let copies: [Id<Part>; 3] = [
        from_str(&to_string(&tree).unwrap()).unwrap(),
        from_value(to_value(&tree).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(&tree).unwrap()).unwrap(),
    ];
    for copy in copies {
        assert_eq!((copy.weight(), copy.parts()[0].class()), (5, Bolt::class()));
        assert!(Id::ptr_eq(&copy.parts()[1].owner().unwrap(), &copy));
    }
}

#[test]
fn an_id_of_a_protocol_or_of_the_root_is_saved_too() {
    let saved = to_string(&bolt(2).downcast::<dyn Measured>().unwrap()).unwrap();
    assert_eq!(from_str::<Id<dyn Measured>>(&saved).unwrap().area(), 1);
    assert_eq!(to_string(&from_str::<Id<Object>>(&saved).unwrap()).unwrap(), saved);
    assert_eq!(
        refusal(from_value::<Id<dyn Measured>>(json!({"Part": {"parts": []}}))),
        "no class named \"Part\" is a kind of Measured",
    );
    let class: Id<Object> = Part::class().retain();
    assert!(refusal(to_string(&class)).contains("only its instances"));
    assert!(to_string(&Id::new(Object::new())).is_err());
}

#[test]
fn a_subclass_that_cannot_be_written_is_never_sliced() {
    let tree = holding(vec![bolt(1), Id::new(Secret::default()).upcast()]);
    assert_eq!(
        refusal(to_string(&tree)),
        "at `Part.parts[1]`: the class Secret does not implement `Serialize`",
    );
    assert!(postcard::to_allocvec(&tree).is_err());
}

#[test]
fn input_makes_only_classes_that_fit_and_ask_for_it() {
    let read = |name: &str| {
        let tree = json!({"Part": {"parts": [{name: {"parts": [], "name": ""}}]}});
        refusal(from_value::<Id<Part>>(tree))
            .strip_prefix("at `Part.parts[0]`: ")
            .unwrap()
            .to_owned()
    };
    assert_eq!(read("Nut"), "no class named \"Nut\" is a kind of Part");
    assert_eq!(read("Node"), "no class named \"Node\" is a kind of Part");
    assert_eq!(read("Secret"), "the class Secret does not implement `Deserialize`");
    assert_eq!(read("WriteOnly"), "the class WriteOnly does not implement `Deserialize`");
    assert_eq!(read("a\nb"), "no class named \"a\\nb\" is a kind of Part");
    assert!(read(&"x".repeat(100_000)).contains("longer than"));
    for malformed in [json!({}), json!([]), json!({"Part": {"parts": []}, "Secret": {}})] {
        assert!(refusal(from_value::<Id<Part>>(malformed)).contains("name as the one key"));
    }
}

#[test]
fn an_error_in_a_field_names_the_place_whatever_the_order() {
    let inner = r#"{"Bolt": {"parts": [], "grams": -1}}"#;
    let saved = format!(r#"{{"Bolt": {{"parts": [], "grams": 1, "nut": {inner}}}}}"#);
    let errors = [
        refusal(from_str::<Id<Part>>(&saved)),
        refusal(from_value::<Id<Part>>(from_str(&saved).unwrap())),
    ];
    for error in &errors {
        assert!(error.starts_with("at `Bolt.nut.Bolt.grams`: invalid value"), "{error}");
    }
    assert_eq!(errors[0].matches("line 1").count(), 1);
}

mod left {
    #[objrt::objc_class(extends = super::Part)]
    #[derive(Default, serde::Serialize, serde::Deserialize)]
    pub struct Twin;

    #[objrt::objc_class]
    #[derive(Default, serde::Serialize, serde::Deserialize)]
    pub struct Washer;
}

#[objc_class(extends = Part)]
#[derive(Default, Serialize, Deserialize)]
struct Twin;

#[objc_class(extends = Part)]
#[derive(Default, Serialize, Deserialize)]
struct Washer;

#[test]
fn a_name_is_ambiguous_only_among_the_classes_that_fit() {
    let twin: Id<Part> = Id::new(left::Twin::default()).upcast();
    let place = "at `Part.parts[0]`: the name \"Twin\" is ambiguous";
    assert!(refusal(to_string(&holding(vec![twin]))).starts_with(place));
    let saved = json!({"Part": {"parts": [{"Twin": {"parts": []}}]}});
    assert!(refusal(from_value::<Id<Part>>(saved)).starts_with(place));

    let washer: Id<Part> = Id::new(Washer::default()).upcast();
    let saved = to_value(washer).unwrap();
    assert_eq!(from_value::<Id<Part>>(saved.clone()).unwrap().class(), Washer::class());
    assert!(refusal(from_value::<Id<Object>>(saved)).contains("ambiguous"));
}

#[test]
fn a_shared_object_is_written_for_each_owner_and_a_cycle_is_an_error() {
    let shared = holding(vec![bolt(2)]);
    let tree = holding(vec![shared.clone(), shared.clone()]);
    let copy: Id<Part> = from_str(&to_string(&tree).unwrap()).unwrap();
    assert!(copy.weight() == 4 && !Id::ptr_eq(&copy.parts()[0], &copy.parts()[1]));

    shared.set_parts(vec![tree.clone()]);
    let error = refusal(to_string(&tree));
    assert!(error.starts_with("at `Part.parts[0].Part.parts[0]`: a cycle"), "{error}");
    shared.set_parts(Vec::new());
    assert!(to_string(&tree).is_ok());
}

#[test]
fn nesting_is_limited_both_ways_and_fits_a_threads_stack() {
    let chain = |depth| {
        let wrap = |nut, _| Id::new(Bolt { nut: Some(nut), ..Bolt::default() }).upcast();
        (1..depth).fold(bolt(1), wrap)
    };
    let deepest = to_value(chain(MAX_OBJECT_DEPTH)).unwrap();
    assert!(from_value::<Id<Part>>(deepest.clone()).is_ok());
    let bytes = postcard::to_allocvec(&chain(MAX_OBJECT_DEPTH)).unwrap();
    assert!(postcard::from_bytes::<Id<Part>>(&bytes).is_ok());

    let too_deep = Json::from_iter([("Part", Json::from_iter([("parts", vec![deepest])]))]);
    let errors = [
        refusal(to_string(&chain(MAX_OBJECT_DEPTH + 1))),
        refusal(to_string(&chain(100_000))),
        refusal(from_value::<Id<Part>>(too_deep)),
    ];
    for error in errors {
        assert!(error.contains("Bolt.nut") && error.ends_with("more than 128 deep"), "{error}");
    }
    let endless = [&[1, 4][..], b"Part", &[1]].concat().repeat(100_000);
    assert!(postcard::from_bytes::<Id<Part>>(&endless).is_err());
}

#[test]
fn an_error_of_the_output_stays_what_it_is() {
    let mut room = [0; 30];
    let error = serde_json::to_writer(&mut room[..], &holding(vec![bolt(1)])).unwrap_err();
    assert_eq!(error.io_error_kind(), Some(io::ErrorKind::WriteZero));
}

#[test]
fn a_class_that_is_built_at_run_time_keeps_its_name() {
    let heavy = imp!(|_: &Bolt| -> u32 { 100 });
    let class = ClassBuilder::new("Anchor", Bolt::class()).method(sel!(weight), heavy);
    let saved = to_string(&class.register().unwrap().instantiate([]).unwrap()).unwrap();
    assert_eq!(saved, r#"{"Anchor":{"parts":[],"grams":0,"nut":null}}"#);
    assert_eq!(from_str::<Id<Part>>(&saved).unwrap().weight(), 100);
}

#[test]
fn hooks_and_mocks_change_nothing_that_is_saved() {
    let tree = holding(vec![bolt(2)]);
    let plain = to_string(&tree).unwrap();
    let _observer = property!(Part::parts).observe(&tree, |_, _, _| {});
    let _hook =
        Hook::instead(method!(Part::parts), |_, ()| Vec::new()).on(&tree).install().unwrap();
    assert_eq!(to_string(&tree).unwrap(), plain);
    let mock = Mock::of(Part { parts: vec![bolt(2)].into(), ..Part::default() });
    assert_eq!(to_string(&*mock).unwrap(), plain);
}

#[test]
fn an_unsendable_object_is_saved_only_on_its_own_thread() {
    #[objc_class(extends = Part, unsendable)]
    #[derive(Default, Serialize, Deserialize)]
    struct Counter {
        count: Cell<u8>,
        #[serde(skip)]
        _shared: Rc<()>,
    }

    let counter: Id<Part> = Id::new(Counter { count: 3.into(), ..Counter::default() }).upcast();
    let copy: Id<Counter> = from_str(&to_string(&counter).unwrap()).unwrap();
    assert_eq!(copy.count.get(), 3);
    let error = thread::scope(|scope| scope.spawn(|| refusal(to_string(&counter))).join().unwrap());
    assert_eq!(error, "this Counter is unsendable, and belongs to another thread");
}

#[test]
fn a_generic_class_is_saved_through_its_own_id_and_once_registered_through_any() {
    #[objc_class]
    #[derive(Serialize, Deserialize)]
    struct Link<T: Send + Sync> {
        item: T,
        next: Option<Id<Link<T>>>,
    }

    let link = |item, next| Id::new(Link::<u8> { base: Object::new(), item, next });
    let saved = to_string(&link(1, Some(link(2, None)))).unwrap();
    assert_eq!(saved, r#"{"Link<u8>":{"item":1,"next":{"Link<u8>":{"item":2,"next":null}}}}"#);
    assert_eq!(from_str::<Id<Link<u8>>>(&saved).unwrap().next.as_ref().unwrap().item, 2);
    assert!(from_str::<Id<Link<i8>>>(&saved).is_err());

    let node: Id<Node> = Id::new(Holder { base: Node::new("n", None), item: 'x' }).upcast();
    assert!(refusal(to_string(&node)).ends_with("pass it to `Class::register_saved`"));
    Class::register_saved::<Holder<char>>();
    let copy: Id<Node> = from_str(&to_string(&node).unwrap()).unwrap();
    assert_eq!(copy.downcast_ref::<Holder<char>>().unwrap().item, 'x');
}

#[test]
fn impls_that_are_written_by_hand_count() {
    #[objc_class(extends = Part)]
    #[derive(Default)]
    struct Pin;

    impl Serialize for Pin {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_u8(1)
        }
    }

    assert_eq!(to_string(&Id::new(Pin::default()).upcast::<Part>()).unwrap(), r#"{"Pin":1}"#);
}
