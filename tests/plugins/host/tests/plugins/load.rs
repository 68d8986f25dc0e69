//! What a first load brings.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

use api::{Creature, Forecast, Hunter, take_notes};
use objrt::PluginError;
use objrt::prelude::*;

use crate::{Slot, alone, assert_says, creature, make, names, variant};

const SHELVES: usize = 2;

#[derive(Default)]
struct Rack<const N: usize>;

type Check = Box<dyn for<'a> Fn(&'a str) -> std::borrow::Cow<'a, str> + Send + Sync>;

/// Its fields have parts that are no types, or that are none by themselves.
#[objc_class]
#[derive(Default)]
struct Ranger {
    _racks: (Rack<SHELVES>, Rack<{ size_of::<u8>() }>, [u8; SHELVES]),
    _check: Option<Check>,
    _fail: Vec<for<'a> fn(std::str::Chars<'a>) -> !>,
    _deputy: Option<Id<Self>>,
}

#[objc_category(Census)]
impl Creature {
    #[load]
    fn load() {
        COUNTED.lock().unwrap().push("host");
    }

    fn is_counted(&self) -> bool {
        true
    }
}

static COUNTED: Mutex<Vec<&str>> = Mutex::new(Vec::new());

#[test]
fn the_hosts_declarations_are_collected_from_each_of_its_images() {
    alone(|slot| {
        let check = || {
            assert_eq!(Class::named("Weather"), Ok(api::Weather::class()));
            assert_eq!(Class::named("Tree"), Ok(scenery::Tree::class()));
            assert_eq!(Class::named("Ranger"), Ok(Ranger::class()));
            let plain = make("Creature");
            assert!(msg_send![plain, is_counted => bool]);
            assert_eq!(msg_send![plain, shade => u32], 3);
            assert_eq!(*COUNTED.lock().unwrap(), ["host"]);
        };
        check();
        let _plugin = slot.load("animals");
        check();
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_type_that_only_an_expression_of_the_executable_names_is_probed() {
    #[derive(Clone)]
    struct Permit;

    alone(|_| {
        if std::hint::black_box(false) {
            let _ = msg_send![make("Ranger"), permit => Permit];
        }
        assert!(Value::new(Permit).try_clone().is_some());
    });
}

#[test]
fn a_plugin_lists_what_it_brought() {
    alone(|slot| {
        let plugin = slot.load("animals");
        assert_eq!((plugin.name(), plugin.path()), ("animals", &*slot.path));
        let classes = ["Burrow", "Cache<u8>", "Crate<Tag>", "Cub", "Dodo", "Fox"];
        assert_eq!(names(plugin.classes()), classes);
        assert_eq!(names(plugin.classes_adopting(Protocol::of::<dyn Hunter>())), ["Cub", "Fox"]);
        assert_eq!(
            plugin.protocols(),
            ["Fickle", "Sly"].map(|name| Protocol::named(name).unwrap())
        );
        let categories = ["Creature(Anatomy)", "Weather(Loud)", "Weather(Moods)"];
        assert_eq!(names(plugin.categories()), categories);
        assert_eq!(names(Creature::class().subclasses()), ["Dodo", "Fox", "Twin"]);
        assert_eq!(take_notes(), ["load 1"]);
        assert_eq!(slot.folder.path().read_dir().unwrap().count(), 1, "the copy is gone");
    });
}

#[test]
fn its_classes_extend_the_hosts_and_its_categories_reach_warm_caches() {
    alone(|slot| {
        let (plain, weather) = (Id::new(Creature::default()), api::weather());
        for _ in 0..3 {
            assert_eq!((plain.sleep(), weather.tomorrow()), ("zzz".into(), 21));
            assert_eq!(msg_send![plain, sleep => String], "zzz");
            assert!(try_msg_send![plain, legs => u32].is_err());
            assert!(!weather.responds_to(sel!(turn)));
        }
        let _plugin = slot.load("animals");
        assert_eq!(plain.sleep(), "snore 1");
        assert_eq!(msg_send![plain, sleep => String], "snore 1");
        assert_eq!(msg_send![plain, legs => u32], 100);
        assert!(weather.class().conforms_to(Protocol::named("Fickle").unwrap()));
        assert_eq!(msg_send![weather, turn => String], "fog");
        assert_eq!(creature("Fox").speak(), "... yip1");
    });
}

#[test]
fn its_code_comes_under_the_pointcuts_and_guards_that_are_installed() {
    alone(|slot| {
        let heard = Arc::new(Mutex::new(Vec::new()));
        let ear = heard.clone();
        let _hook = Hook::matching(Pointcut::tree(Creature::class()), move |invocation| {
            ear.lock().unwrap().push(invocation.selector().name());
            invocation.proceed()
        })
        .install();
        let _guard = CrashGuard::new().catching_panics(Pointcut::all()).on_report(|_| ()).install();
        let _plugin = slot.load("animals");
        let fox = make("Fox");
        assert_eq!(msg_send![fox, sum => u32], 111);
        assert_eq!(msg_send![fox, bite => Option<u32>], None);
        assert_eq!(*heard.lock().unwrap(), ["sum", "removed", "legs", "version", "bite"]);
    });
}

#[test]
fn its_pointcut_guards_just_its_code_in_every_build() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let guard = CrashGuard::new().matching(plugin.pointcut()).on_report(|_| ());
        let _guard = guard.catching_panics(plugin.pointcut()).install();
        let panics =
            |send: &dyn Fn() -> Option<u32>| panic::catch_unwind(AssertUnwindSafe(send)).is_err();
        let (fox, plain) = (creature("Fox"), creature("Creature"));
        for _ in 0..2 {
            assert_eq!(msg_send![fox, bite => Option<u32>], None);
            assert_eq!(msg_send![fox, fly => Option<u32>], None);
            assert_eq!(msg_send![fox.class(), fly => Option<u32>], None);
            assert_eq!(msg_send![plain, trip => Option<u32>], None);
            assert!(panics(&|| fox.stumble()) && panics(&|| plain.stumble()));
            assert!(panics(&|| msg_send![plain, fly => Option<u32>]));
            let weather = api::Weather::class();
            let is_covered = |selector| plugin.pointcut().matches(weather, selector);
            assert!(is_covered(sel!(season)) && is_covered(sel!(degrees)));
            assert!(!is_covered(sel!(loud_degrees)) && !is_covered(sel!(tomorrow)));
            slot.reload(&mut plugin, "animals-v2").unwrap();
        }
        assert_eq!(msg_send![make("Owl"), fly => Option<u32>], None);
    });
}

#[test]
fn a_proxy_passes_on_a_key_of_its_class() {
    alone(|slot| {
        let plain = make("Creature");
        assert!(Id::new(WeakProxy::new(&plain)).value_for_key("den").is_err());
        let _plugin = slot.load("animals");
        let cub = make("Cub");
        assert_eq!(
            Id::new(WeakProxy::new(&cub)).value_for_key("den").unwrap().as_str(),
            Some("den 1")
        );
    });
}

#[test]
fn a_library_that_comes_with_a_plugin_joins_once_and_stays() {
    alone(|slot| {
        let mut plugin = slot.load("simple-with_toolbox");
        assert_eq!(names(plugin.classes()), ["Snail"]);
        slot.reload(&mut plugin, "simple-with_toolbox").unwrap();
        plugin.unload();
        assert_eq!(take_notes(), ["toolbox loaded", "toolbox opened", "toolbox opened"]);
        assert_eq!(msg_send![make("Creature"), tool => String], "hammer");
        assert!(Class::named("Hammer").is_ok());
        slot.put("toolbox");
        assert_says(slot.try_load().unwrap_err(), &["load `toolbox` before `simple`"]);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_plugin_that_is_loaded_before_its_dependent_can_be_reloaded() {
    alone(|slot| {
        let mut toolbox = slot.load("toolbox");
        let _simple = Slot::new().load("simple-with_toolbox");
        slot.reload(&mut toolbox, "toolbox").unwrap();
        let heard = ["toolbox loaded", "toolbox opened", "toolbox loaded", "toolbox reloaded"];
        assert_eq!(take_notes(), heard);
        assert_eq!(names(toolbox.classes()), ["Hammer"]);
    });
}

#[test]
fn two_plugins_are_independent() {
    alone(|slot| {
        let other = Slot::new();
        let (mut animals, simple) = (slot.load("animals"), other.load("simple"));
        let snail = creature("Snail");
        slot.reload(&mut animals, "animals-v2").unwrap();
        assert_eq!((snail.speak(), snail.sleep()), ("slow at 0".into(), "snore 2".into()));
        simple.unload();
        assert_eq!(creature("Fox").speak(), "... yip2");
    });
}

#[test]
fn a_plugin_is_loaded_once_at_a_time() {
    alone(|slot| {
        let plugin = slot.load("animals");
        let fox = creature("Fox");
        assert_says(slot.try_load().unwrap_err(), &["`animals` is already loaded"]);
        drop(plugin);
        assert_eq!(creature("Fox").sleep(), "snore 1");
        let _plugin = slot.load("animals-v2");
        assert_eq!((fox.speak(), Class::named("Fox")), ("... yip2".into(), Ok(fox.class())));
    });
}

#[test]
fn a_load_fn_cannot_load_a_plugin() {
    alone(|slot| {
        *api::DURING_LOAD.lock().unwrap() = Some(|| {
            // SAFETY: it is built with this host.
            let nested = unsafe { Plugin::load(variant("simple")) };
            api::note(matches!(nested, Err(PluginError::InsideLoad)).to_string());
        });
        let _plugin = slot.load("animals");
        assert_eq!(take_notes(), ["load 1", "true"]);
        Slot::new().load("simple");
    });
}
