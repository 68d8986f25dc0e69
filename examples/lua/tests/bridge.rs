//! What a script can do, and what it cannot.

use std::collections::BTreeMap;

use mlua::Lua;
use objrt::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize, Serialize)]
enum Shape {
    Dot,
    Circle { radius: f32, on: Option<Id<Canvas>> },
}

#[objc_class]
#[derive(Default)]
struct Vault;

#[objc_class]
impl Vault {
    fn title(&self) -> String {
        "secret".into()
    }
}

#[objc_class]
#[derive(Default, Deserialize, Serialize)]
struct Canvas {
    #[property]
    title: Prop<String>,
    #[property]
    key: Prop<u8>,
}

#[objc_class]
impl Canvas {
    fn echo(&self, shapes: BTreeMap<String, Vec<Shape>>) -> BTreeMap<String, Vec<Shape>> {
        shapes
    }

    fn list(&self, names: &mut Vec<String>) {
        names.push("canvas".into());
    }

    fn half(&self, number: u8) -> Result<u8, Shape> {
        if number.is_multiple_of(2) { Ok(number / 2) } else { Err(Shape::Dot) }
    }

    fn vault(&self) -> Id<Vault> {
        Id::default()
    }

    fn units() -> String {
        "mm".into()
    }
}

fn run(script: &str) -> Result<Lua, String> {
    let names = &["echo", "half", "list", "set_title", "title", "units", "vault"];
    let lua = objrt_lua::start(vec![(Canvas::class(), names)]).unwrap();
    let script = format!("local canvas = Canvas:new() {script}");
    lua.load(script).exec().map(|()| lua).map_err(|error| error.to_string())
}

fn instance(class: &str) -> Id<Canvas> {
    Class::named(class).unwrap().instantiate([]).unwrap().downcast().unwrap()
}

#[test]
fn tables_go_in_and_out_with_their_objects() {
    run(r#"
        local back = canvas:echo { a = { "Dot", { Circle = { radius = 0.1, on = canvas } } }, b = {} }
        assert(back.a[1] == "Dot" and back.a[2].Circle.radius == 0.1 and #back.b == 0)
        assert(back.a[2].Circle.on == canvas and canvas ~= Canvas:new())
        assert(canvas:half(4) == 2 and canvas:half(3).Err == "Dot" and Canvas:units() == "mm")
        local names = { "a" }
        canvas:list(names)
        assert(table.concat(names, " ") == "a canvas")
    "#)
    .unwrap();
}

#[test]
fn a_script_observes_a_property() {
    run(r#"
        local heard
        canvas:observe("title", function(object, old, new) heard = object == canvas and old .. ">" .. new end)
        canvas:set_title("a")
        assert(heard == ">a")
    "#)
    .unwrap();
}

#[test]
fn rust_calls_a_subclass_that_calls_super() {
    run(r#"
        local Sheet = Canvas:subclass("Sheet")
        Sheet:override("half", function(self, super, number) return super(self, number + 2) end)
        Sheet:override("list", function(self, super, names) super(self, names) table.insert(names, "sheet") end)
        local names = {}
        Sheet:subclass("Page"):new():list(names)
        assert(#names == 2)
    "#)
    .unwrap();
    let (page, mut names) = (instance("Page"), Vec::new());
    page.list(&mut names);
    assert_eq!(names, ["canvas", "sheet"]);
    assert!(matches!((page.half(4), page.half(5)), (Ok(3), Err(Shape::Dot))));
    assert!(matches!(std::thread::spawn(move || page.half(0)).join().unwrap(), Ok(1)));
}

#[test]
fn a_scripts_error_reaches_a_caller_that_takes_errors() {
    run(r#"
        local Torn = Canvas:subclass("Torn")
        Torn:override("title", function() error("no title") end)
        Torn:override("half", function() return 300 end)
    "#)
    .unwrap();
    let torn = instance("Torn");
    assert!(try_msg_send![torn, title => String].unwrap_err().to_string().contains("no title"));
    let error = torn.perform(sel!(half:), [2.into()]).unwrap_err().to_string();
    assert!(error.contains("the result"), "{error}");
}

#[test]
fn a_script_reaches_only_what_is_exposed() {
    let cases = [
        ("canvas:key()", "nil value (method 'key')"),
        ("canvas:observe('key', print)", "exposes no method"),
        ("Canvas:override('description', print)", "exposes no method"),
        ("canvas:title() canvas:vault():title()", "Vault exposes no method \"title\""),
        ("canvas:vault():new()", "Vault exposes no method"),
        ("canvas:vault():subclass('Open')", "Vault exposes no method"),
        ("Vault:new()", "nil value"),
        ("os.exit()", "nil value"),
        ("load('return 1')", "nil value"),
        ("canvas:echo { a = {{ Circle = { radius = 1, on = { Canvas = {} } } }} }", "an object"),
        ("local loop = {} loop.a = loop canvas:echo(loop)", "nested more than 128 deep"),
        ("canvas:list { 'a', nil, 'c', x = 'd' }", "wrong type"),
        ("canvas:half(print)", "a function cannot go to Rust"),
    ];
    for (script, problem) in cases {
        let error = run(script).err().unwrap_or_else(|| panic!("{script} ran"));
        assert!(error.contains(problem), "{script}: {error}");
    }
}
