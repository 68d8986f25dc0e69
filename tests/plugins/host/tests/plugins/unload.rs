//! What an unload withdraws, and what goes on working.

use api::{Creature, Forecast, Hunter, take_notes};
use objrt::prelude::*;

use crate::{alone, assert_says, creature, make, names};

#[test]
fn names_and_categories_are_withdrawn() {
    alone(|slot| {
        let plugin = slot.load("animals");
        let (plain, weather) = (creature("Creature"), api::weather());
        assert_eq!((plain.sleep(), msg_send![plain, legs => u32]), ("snore 1".into(), 100));
        assert!(Class::named("Fox").is_ok());
        plugin.unload();

        assert!(Class::named("Fox").is_err() && Protocol::named("Sly").is_err());
        assert!(!names(Class::all()).contains(&"Fox".into()));
        assert_eq!(names(Creature::class().descendants()), ["Twin"]);
        assert_eq!(names(Creature::class().categories()), ["Creature(Shade)", "Creature(Census)"]);
        assert_eq!(plain.sleep(), "zzz");
        assert!(try_msg_send![plain, legs => u32].is_err());
        assert_eq!(weather.class().protocols(), []);
        assert!(!weather.responds_to(sel!(turn)) && !weather.responds_to(sel!(season)));
        assert_eq!((weather.degrees(), weather.tomorrow()), (20, 21));
        assert_eq!(take_notes(), ["load 1", "unloaded 1"]);
        assert!(Hook::installed().is_empty());
    });
}

#[test]
fn living_objects_keep_working_even_where_they_use_a_withdrawn_category() {
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let fox = creature("Fox");
        slot.reload(&mut plugin, "animals-v2").unwrap();
        plugin.unload();
        assert_eq!((fox.speak(), fox.sleep()), ("... yip2".into(), "zzz".into()));
        assert_eq!(fox.downcast_ref::<dyn Hunter>().unwrap().boast(), "I catch 2 mice");
        assert_eq!(msg_send![fox, sum => u32], 202);
        take_notes();
        drop(fox);
        assert_eq!(take_notes(), ["dealloc 2"]);
    });
}

#[test]
fn a_later_load_takes_up_the_same_classes_if_their_fields_are_the_same() {
    alone(|slot| {
        let plugin = slot.load("animals");
        let fox = creature("Fox");
        plugin.unload();
        slot.put("animals-v2+field_added");
        assert_says(slot.try_load().unwrap_err(), &["`tail` of `animals::Fox`"]);
        take_notes();
        let _plugin = slot.load("animals-v2");
        assert_eq!(take_notes(), ["load 2"]);
        assert_eq!((fox.speak(), fox.sleep()), ("... yip2".into(), "snore 2".into()));
        assert_eq!(make("Fox").class(), fox.class());
    });
}
