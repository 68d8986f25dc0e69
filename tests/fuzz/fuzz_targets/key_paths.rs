//! A key path reaches the properties that it spells and nothing else.

#![no_main]

use std::sync::LazyLock;

use objrt::limits::MAX_PATH_KEYS;
use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Ring {
    #[property]
    next: Prop<Option<Id<Ring>>>,
    #[property]
    label: Prop<String>,
    #[property(readonly)]
    size: Prop<u32>,
}

#[objc_class]
impl Ring {
    fn count(&self) -> u32 {
        panic!("a key ran a method that is no property");
    }
}

static RING: LazyLock<Id<Ring>> = LazyLock::new(|| {
    let ring = Id::new(Ring::default());
    ring.set_next(Some(ring.clone()));
    ring
});

libfuzzer_sys::fuzz_target!(|path: &str| {
    let keys: Vec<&str> = path.split('.').collect();
    let (last, way) = keys.split_last().unwrap();
    let arrives = keys.len() <= MAX_PATH_KEYS && way.iter().all(|key| *key == "next");

    let read = RING.value_for_key_path(path).map_err(|error| error.to_string());
    assert_eq!(read.is_ok(), arrives && ["next", "label", "size"].contains(last), "{read:?}");
    let set = RING.set_value_for_key_path(path, "text".into()).map_err(|error| error.to_string());
    assert_eq!(set.is_ok(), arrives && *last == "label", "{set:?}");
});
