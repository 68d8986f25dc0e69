//! `#[load]` happens once in a process, so these tests have a binary of their own.

#![forbid(unsafe_code)]

use std::sync::Mutex;
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{in_new_process, is_scenario, panic_message};

static EVENTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn record(event: impl Into<String>) {
    EVENTS.lock().unwrap().push(event.into());
}

fn events() -> Vec<String> {
    EVENTS.lock().unwrap().clone()
}

const ORDER: [&str; 7] = [
    "Zebra",
    "Foal begins",
    "Foal ends",
    "Foal's extension",
    "Object(Everywhere)",
    "Zebra(Spots)",
    "Zebra(Stripes)",
];

// Declared against the order in which they run.

#[objc_category(Stripes)]
impl Zebra {
    #[load]
    fn load() {
        record("Zebra(Stripes)");
        ClassBuilder::new("BuiltInLoad", Zebra::class()).register().unwrap();
    }
}

#[objc_category(Spots)]
impl Zebra {
    #[load]
    fn load() {
        record("Zebra(Spots)");
    }
}

#[objc_category(Everywhere)]
impl Object {
    #[load]
    fn load() {
        record("Object(Everywhere)");
    }
}

#[objc_class(extension)]
impl Foal {
    #[load]
    fn load_more() {
        record("Foal's extension");
    }
}

#[objc_class(extends = Zebra)]
struct Foal;

#[objc_class]
impl Foal {
    #[load]
    fn load() {
        record("Foal begins");
        // All of this re-enters the runtime, and none of it starts another `#[load]`.
        Stripes.register();
        assert_eq!(Class::named("Mule").unwrap().superclass(), Some(Zebra::class()));
        assert_eq!(Id::new(Object::new()).class().description(), "Object");
        record("Foal ends");
    }
}

/// It has no `#[load]`, and inherits none.
#[objc_class(extends = Zebra)]
struct Mule;

#[objc_class]
struct Zebra;

#[objc_class]
impl Zebra {
    #[load]
    fn load() {
        record("Zebra");
        assert!(!is_scenario("panic"), "a failing load");
    }

    #[initialize]
    fn initialize(class: Class) {
        record(format!("initialize {class}"));
    }
}

#[objc_class]
#[derive(Default)]
struct Bystander;

#[objc_class]
impl Bystander {
    fn events() -> Vec<String> {
        events()
    }
}

#[test]
fn loads_run_once_in_order_before_the_first_send_and_initialize_nothing() {
    in_new_process("send", || {
        assert!(events().is_empty(), "nothing runs before the runtime is used");
        assert_eq!(Bystander::events(), ORDER);
        Spots.register();
        Class::all();
        assert_eq!(events(), ORDER);
    });
}

#[test]
fn a_lookup_by_name_finds_what_a_load_has_built() {
    in_new_process("lookup", || assert!(Class::named("BuiltInLoad").is_ok()));
}

#[test]
fn placing_an_object_runs_the_loads() {
    in_new_process("place", || {
        let _object = Id::new(Bystander::default());
        assert_eq!(events(), ORDER);
    });
}

#[test]
fn threads_that_race_to_the_first_send_all_wait_for_the_loads() {
    in_new_process("race", || {
        for thread in [(); 4].map(|()| thread::spawn(Bystander::events)) {
            assert_eq!(thread.join().unwrap(), ORDER);
        }
    });
}

#[test]
fn a_panic_reaches_the_first_user_and_the_rest_run_for_the_next() {
    in_new_process("panic", || {
        assert_eq!(panic_message(Bystander::class), "a failing load");
        assert_eq!(events(), ["Zebra"]);
        assert_eq!(Bystander::events(), ORDER);
    });
}
