//! What is refused, how that is put, and that nothing has changed afterwards.

use std::fs;

use api::{Creature, Forecast, take_notes};
use objrt::PluginError;
use objrt::prelude::*;

use crate::{Slot, alone, assert_says, creature, make, names, variant};

/// Checks that the first version of `animals` is in place, and all that its `#[load]`s did.
#[track_caller]
fn assert_first_version(fox: &Creature) {
    take_notes();
    assert_eq!((fox.speak(), fox.sleep()), ("... yip1".into(), "snore 1".into()));
    assert_eq!(msg_send![fox, sum => u32], 111);
    assert!(!fox.responds_to(sel!(added)) && Class::named("Owl").is_err());
    assert_eq!(names(Creature::class().subclasses()), ["Dodo", "Fox", "Twin"]);
    assert_eq!((api::weather().degrees(), api::weather().tomorrow()), (1020, 21));
    assert_eq!(msg_send![api::weather(), season => u32], 1);
    drop(make("Fox"));
    assert_eq!(take_notes(), ["hook 1"]);
}

fn assert_no_animals() {
    assert!(Class::named("Fox").is_err() && Protocol::named("Sly").is_err());
    assert_eq!(names(Creature::class().subclasses()), ["Twin"]);
    assert_eq!((creature("Creature").sleep(), api::weather().degrees()), ("zzz".into(), 20));
    assert!(Hook::installed().is_empty());
}

#[test]
fn a_build_that_old_objects_or_old_code_would_not_fit() {
    let refusals: &[(&str, &[&str])] = &[
        ("v2+field_added", &["field `tail` of `animals::Fox` has been added"]),
        (
            "v2+field_retyped",
            &["field `age` of `animals::Fox`", "`u32`, and now has the type `f32`"],
        ),
        ("v2+superclass", &["`animals::Fox` extended `api::Creature`, and now `animals::Owl`"]),
        ("v2+signature", &["-[Fox eat:]", "grams: u32", "grams: u64"]),
        ("v2+field_type_grows", &["`animals::Print`", "field `prints` of", "size 4", "size 8"]),
        (
            "v2+argument_realigned",
            &["`animals::Scent`", "Fox::sniff", "alignment 1", "alignment 8"],
        ),
        ("v2+argument_drops", &["`animals::Scent`", "now has something to drop"]),
        #[cfg(target_os = "linux")]
        ("v2+value_grows", &["`animals::Secret`", "size 1", "size 72"]),
        ("v2+variant_added", &["`animals::Mood`", "field `mood` of", "other fields, variants"]),
        ("other-ids", &["other features or dependencies"]),
        ("v2+load_panics", &["panicked as it loaded: no room at the inn"]),
    ];
    alone(|slot| {
        let mut plugin = slot.load("animals");
        let fox = creature("Fox");
        for (variant, parts) in refusals {
            assert_says(
                slot.reload(&mut plugin, &format!("animals-{variant}")).unwrap_err(),
                parts,
            );
            assert_first_version(&fox);
        }
        // A refused build had a `Feather` of no size, of which the runtime must have learnt nothing.
        slot.reload(&mut plugin, "animals-v2").unwrap();
        assert_eq!(msg_send![fox, added => String], format!("Feather({:?})", [0; 9]));
        assert_eq!(api::weather().degrees(), 2020);
    });
}

#[test]
fn a_build_with_other_vtables_or_a_moved_class() {
    let refusals: [(_, &[&str]); _] = [
        ("proxy_method", &["`customs::SealProxy`", "method `width` has been added"]),
        ("proxy_supertrait", &["`customs::SealProxy`", "method `Debug::fmt` has been added"]),
        ("protocol_method", &["`dyn customs::Paper`", "method `pages` has been added"]),
        ("moved", &["`customs::Booth` has become `customs::hall::Booth`"]),
    ];
    alone(|slot| {
        let mut plugin = slot.load("customs");
        let desk = make("Desk");
        for (variant, parts) in refusals {
            assert_says(
                slot.reload(&mut plugin, &format!("customs-{variant}")).unwrap_err(),
                parts,
            );
            assert_eq!(msg_send![desk, text => String], "wax 1 at desk 1");
        }
        slot.reload(&mut plugin, "customs-v2").unwrap();
        assert_eq!(msg_send![desk, text => String], "wax 1 at desk 2");
        assert_eq!(msg_send![make("Desk"), text => String], "wax 2 at desk 2");
    });
}

#[test]
fn a_removed_field() {
    alone(|slot| {
        let mut plugin = slot.load("animals-v2+field_added");
        let error = slot.reload(&mut plugin, "animals-v2").unwrap_err();
        assert!(matches!(
            error,
            PluginError::FieldChanged { class: "animals::Fox", field: "tail", .. }
        ));
        assert_says(error, &["removed"]);
    });
}

#[test]
fn a_first_load_that_panics_leaves_nothing_behind() {
    alone(|slot| {
        slot.put("animals-v2+load_panics");
        assert!(matches!(slot.try_load(), Err(PluginError::Panicked { .. })));
        assert_no_animals();
        let _plugin = slot.load("animals");
        assert_first_version(&creature("Fox"));
    });
}

#[test]
fn a_plugin_that_was_built_against_other_host_classes() {
    let refusals: &[(&str, &[&str])] = &[
        // A debug build uses the host's generic code, so the system's loader is the first to notice.
        #[cfg(debug_assertions)]
        ("more_fields", &["which the host lacks"]),
        #[cfg(not(debug_assertions))]
        ("more_fields", &["field `height` of `api::Creature` is not in the host"]),
        ("field_retyped", &["field `weight` of `api::Creature`", "`u32` in the host", "`f32`"]),
        ("more_methods", &["Creature"]),
        ("wider_type", &["`api::Position`", "field `trail`", "size 4", "size 8"]),
        #[cfg(target_os = "linux")]
        ("unnamed_class", &["field `wind` of `api::Weather`"]),
        ("other_category", &["block of `Weather`"]),
    ];
    alone(|slot| {
        for (variant, parts) in refusals {
            slot.put(&format!("simple-host-{variant}"));
            let error = slot.try_load().unwrap_err();
            assert!(matches!(error, PluginError::OtherHost { .. }), "{error}");
            assert_says(error, parts);
            assert!(Class::named("Snail").is_err());
        }
        let _plugin = slot.load("simple");
        assert_eq!(msg_send![make("Snail"), degrees => u64], 41);
    });
}

#[test]
fn a_plugin_with_its_own_runtime_or_its_own_copy_of_a_class() {
    alone(|slot| {
        slot.put("loner");
        assert_says(slot.try_load().unwrap_err(), &["own copy of the runtime"]);
        slot.put("simple-with_copy");
        assert_says(slot.try_load().unwrap_err(), &["own copy of `copied::Twin`", "the host"]);
        assert!(Class::named("Hermit").is_err() && Class::named("Twin").is_ok());
    });
}

/// Writes `animals` with other text in the place of each `from`, as another toolchain would have.
fn forge(slot: &Slot, from: &str, to: &str) {
    let mut bytes = fs::read(variant("animals")).unwrap();
    let places = bytes.windows(from.len()).enumerate().filter(|(_, own)| *own == from.as_bytes());
    for at in places.map(|(at, _)| at).collect::<Vec<_>>() {
        bytes[at..at + to.len()].copy_from_slice(to.as_bytes());
    }
    fs::write(&slot.path, bytes).unwrap();
}

#[test]
fn a_plugin_of_another_compiler_or_another_objrt() {
    alone(|slot| {
        forge(slot, "rustc 1.", "rustc 0.");
        assert_says(slot.try_load().unwrap_err(), &["another compiler: rustc 0.", "by rustc 1."]);
        forge(slot, "\nobjrt 0.", "\nobjrt 9.");
        assert_says(slot.try_load().unwrap_err(), &["another objrt: objrt 9.", "against objrt 0."]);
        assert_no_animals();
    });
}

#[test]
fn a_file_that_is_missing_half_written_or_no_plugin() {
    alone(|slot| {
        assert!(matches!(slot.try_load(), Err(PluginError::Io { .. })));
        let mut plugin = slot.load("animals");
        let fox = creature("Fox");
        // SAFETY: none of these files gets as far as running.
        let mut refusal = || unsafe { plugin.reload() }.unwrap_err();

        let whole = fs::read(variant("animals-v2")).unwrap();
        for written in [0, 2, 64, 4096, whole.len() / 2, whole.len() - 1] {
            fs::write(&slot.path, &whole[..written]).unwrap();
            assert!(matches!(refusal(), PluginError::Incomplete { .. }), "{written}");
        }
        // Some linkers make the file its whole size, and then fill it.
        for written in [0, 64, 4096, whole.len() / 2] {
            fs::write(&slot.path, [&whole[..written], &vec![0; whole.len() - written]].concat())
                .unwrap();
            assert!(matches!(refusal(), PluginError::Incomplete { .. }), "{written}");
        }
        fs::write(&slot.path, "[package]").unwrap();
        assert_says(refusal(), &["is not a plugin: it is not a library"]);
        slot.put("simple-silent");
        assert_says(refusal(), &["does not say `objrt::plugin!();`"]);
        slot.put("simple");
        assert_says(refusal(), &["holds the plugin `simple`, and not `animals`"]);
        fs::remove_file(&slot.path).unwrap();
        assert_says(refusal(), &[slot.path.to_str().unwrap(), "No such file"]);
        fs::create_dir(&slot.path).unwrap();
        assert_says(refusal(), &["it is not a file"]);

        assert_first_version(&fox);
        assert_eq!(slot.folder.path().read_dir().unwrap().count(), 1, "no copy is left");
    });
}
