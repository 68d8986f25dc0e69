//! `perform_json`, and the listing of exports.

use std::collections::BTreeMap;

use objrt::limits::{MAX_JSON_DEPTH, MAX_NAME_LEN};
use objrt::prelude::*;
use objrt_tests::support::{note, notes};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::refusal;

#[derive(Debug, Deserialize, Serialize)]
enum Shape {
    Dot,
    Circle(f32),
    Box { sides: Vec<f32> },
    Grid(BTreeMap<u8, Option<f32>>),
}

#[objc_class]
#[derive(Default)]
struct Printer;

#[objc_class]
impl Printer {
    /// Prints a line.
    ///
    /// It is repeated.
    #[export]
    fn print(&self, text: &str, copies: u8) -> String {
        note("print");
        text.repeat(copies.into())
    }

    #[export]
    #[selector("powerOff")]
    fn stop(&self) {}

    #[export]
    fn feed(&self, r#type: Option<&str>, _sheets: Option<u32>) -> String {
        format!("{type:?} {_sheets:?}")
    }

    #[export]
    fn draw(&self, shape: &Shape) -> String {
        format!("{shape:?}")
    }

    #[export]
    fn scale(&self, factor: f64) -> Result<f64, String> {
        if factor > 0.0 { Ok(factor) } else { Err("too small".into()) }
    }

    #[export]
    fn store(&self, data: Json) -> Json {
        data
    }

    #[export]
    fn table(&self) -> BTreeMap<(u8, u8), u8> {
        BTreeMap::from([((1, 1), 1)])
    }

    #[export]
    fn maker() -> String {
        "Acme".into()
    }
}

#[objc_class(extends = Printer)]
#[derive(Default)]
struct Plotter;

#[objc_class]
impl Plotter {
    fn print(&self, text: &str, copies: u8) -> String {
        super.print(text, copies).to_uppercase()
    }

    /// Parks the pen.
    #[export]
    #[selector("powerOff")]
    fn stop(&self) {
        note("parked");
    }
}

#[objc_category(Ink)]
impl Plotter {
    #[export]
    fn ink(&self, levels: &[u8]) -> usize {
        levels.len()
    }
}

fn call(name: &str, args: Json) -> Result<Json, SendError> {
    Id::new(Printer::default()).perform_json(name, args)
}

#[test]
fn arguments_go_by_name_or_by_position() {
    assert_eq!(call("print", json!({"copies": 2, "text": "é"})).unwrap(), "éé");
    assert_eq!(call("print", json!(["é", 2])).unwrap(), "éé");
    for none in [json!(null), json!([]), json!({})] {
        assert_eq!(call("stop", none).unwrap(), Json::Null);
    }
}

#[test]
fn an_option_may_be_null_or_left_out() {
    assert_eq!(call("feed", json!({"sheets": 2})).unwrap(), "None Some(2)");
    assert_eq!(call("feed", json!({"type": "A4", "sheets": null})).unwrap(), "Some(\"A4\") None");
    assert_eq!(call("feed", json!(["A4"])).unwrap(), "Some(\"A4\") None");
}

#[test]
fn any_serde_type_is_an_argument_or_result() {
    let draw = |shape| call("draw", json!([shape])).unwrap();
    assert_eq!(draw(json!("Dot")), "Dot");
    assert_eq!(draw(json!({"Box": {"sides": [0.1, 2]}})), "Box { sides: [0.1, 2.0] }");
    assert_eq!(draw(json!({"Grid": {"1": null, "2": 0.5}})), "Grid({1: None, 2: Some(0.5)})");
    assert_eq!(call("scale", json!([2])).unwrap(), json!({"Ok": 2.0}));
    assert_eq!(call("scale", json!([0])).unwrap(), json!({"Err": "too small"}));
    let data = json!({"a": [1, -1, 0.5, true, null, "b", u64::MAX]});
    assert_eq!(call("store", json!([data])).unwrap(), data);
    assert!(refusal(call("table", json!([]))).starts_with("Printer::table ran, but its result"));
}

#[test]
fn an_override_is_what_runs_whether_or_not_it_repeats_the_attribute() {
    let plotter: Id<Printer> = Id::new(Plotter::default()).upcast();
    assert_eq!(plotter.perform_json("print", json!(["a", 2])).unwrap(), "AA");
    plotter.perform_json("stop", json!([])).unwrap();
    assert_eq!(notes(), ["print", "parked"]);
}

#[test]
fn hooks_apply_and_may_refuse_in_their_own_words() {
    let printer = Id::new(Printer::default());
    let hook = Hook::selector(Printer::class(), sel!(print:copies:), |invocation| match invocation
        .arg::<u8>(
        1,
    )? {
        0..10 => invocation.proceed(),
        _ => Err(SendError::other("over quota")),
    });
    let _token = hook.on(&printer).install().unwrap();
    assert_eq!(printer.perform_json("print", json!(["a", 1])).unwrap(), "a");
    assert_eq!(refusal(printer.perform_json("print", json!(["a", 10]))), "over quota");
}

#[test]
fn categories_and_class_methods_are_exported_on_their_own_side() {
    assert_eq!(Id::new(Plotter::default()).perform_json("ink", json!([[1, 2]])).unwrap(), 2);
    assert_eq!(Plotter::class().perform_json("maker", json!([])).unwrap(), "Acme");
    assert!(call("maker", json!([])).is_err() && call("ink", json!([[]])).is_err());
    assert!(Printer::class().perform_json("stop", json!([])).is_err());
}

#[test]
fn a_bad_argument_names_the_method_and_parameter_and_nothing_runs() {
    let cases = [
        (json!({"text": "a"}), "missing argument `copies`"),
        (json!([]), "missing argument `text`"),
        (json!(["a", 1, 2]), "unexpected argument at index 2; it takes (text, copies)"),
        (
            json!({"text": "a", "copies": 1, "x\n": 1}),
            "unexpected argument \"x\\n\"; it takes (text, copies)",
        ),
        (json!([1, 1]), "argument `text`: invalid type: integer, expected a string"),
        (json!(["a", 256]), "argument `copies`: invalid value: integer, expected u8"),
        (json!(["a", -1]), "argument `copies`: invalid value: integer, expected u8"),
        (json!(["a", 1.5]), "argument `copies`: invalid type: floating point, expected u8"),
        (json!("a"), "give the arguments as a JSON object, by name, or as an array"),
    ];
    for (args, problem) in cases {
        assert_eq!(refusal(call("print", args)), format!("Printer::print: {problem}"));
    }
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn a_number_that_a_float_would_change_is_refused_at_any_depth() {
    assert!(refusal(call("scale", json!([u64::MAX]))).ends_with("does not fit in f64"));
    for number in [json!(1e300), json!(1e-300), json!(16_777_217)] {
        let shapes = [
            json!({"Circle": number}),
            json!({"Box": {"sides": [1, number]}}),
            json!({"Grid": {"1": number}}),
        ];
        for shape in shapes {
            assert!(refusal(call("draw", json!([shape]))).ends_with("does not fit in f32"));
        }
    }
}

/// Built without `json!`, which would copy it by recursion.
fn nested(depth: usize) -> Json {
    (0..depth).fold(Json::Null, |inner, _| Json::Array(vec![inner]))
}

#[test]
fn nesting_past_the_limit_is_refused_without_overflowing_the_stack() {
    // The outermost array is the list of arguments.
    assert!(call("store", nested(MAX_JSON_DEPTH + 1)).is_ok());
    assert!(refusal(call("store", nested(MAX_JSON_DEPTH + 2))).contains("`data`: nested more"));
    for name in ["store", "stop", "print", "unknown"] {
        assert!(call(name, nested(200_000)).is_err());
        assert!(call(name, Json::Array(vec![1.into(), nested(200_000)])).is_err());
    }
}

#[test]
fn an_error_stays_short_however_long_the_input() {
    let long = "é".repeat(MAX_NAME_LEN * 100);
    assert!(refusal(call(&long, json!([]))).starts_with("too many bytes in a name"));
    assert!(refusal(call("stop", json!({&long: 1}))).starts_with("too many bytes in a name"));
    let error = refusal(call("print", json!(["a", long])));
    assert!(error.len() < 1000 && error.ends_with("expected u8"), "{error}");
}

#[test]
fn exports_are_listed_with_names_types_and_docs() {
    let exports = Plotter::class().exports();
    let names: Vec<_> = exports.iter().map(|export| export.name()).collect();
    assert_eq!(names, ["draw", "feed", "ink", "print", "scale", "stop", "store", "table"]);
    let (print, stop) = (exports[3], exports[5]);
    assert_eq!(print.to_string(), "print(text: &str, copies: u8) -> String");
    assert_eq!(print.doc(), "Prints a line.\n\nIt is repeated.");
    assert!(print.params()[1].1.ty().is::<u8>() && print.result().is::<String>());
    assert_eq!((stop.selector(), stop.doc()), (sel!(powerOff), "Parks the pen.".into()));
    assert_eq!(Plotter::class().metaclass().exports()[0].to_string(), "maker() -> String");
    assert!(Object::class().exports().is_empty());
}

#[test]
fn scalars_go_between_values_and_json() {
    for json in
        [json!(null), json!(true), json!(-1), json!(u64::MAX), json!(0.5), json!("a"), json!([1])]
    {
        assert_eq!(Value::from(json.clone()).to_json(), Some(json));
    }
    for value in [Value::from(f64::NAN), u128::MAX.into(), Id::new(Object::new()).into()] {
        assert_eq!(value.to_json(), None);
    }
}
