//! What the first release with saved trees wrote, which every later one must open.
//!
//! The two files beside this one never change. A new format gets new files.

use std::collections::BTreeMap;

use objrt::prelude::*;
use serde::{Deserialize, Serialize};

#[objc_class]
#[derive(Default, Serialize, Deserialize)]
struct Layer {
    #[property]
    title: Prop<String>,
    layers: Vec<Id<Layer>>,
}

#[objc_class(extends = Layer, name = "Picture")]
#[derive(Default, Serialize, Deserialize)]
struct Image {
    #[serde(rename = "px")]
    pixels: (u16, u16),
    mask: Option<Id<Layer>>,
}

#[objc_class(extends = Image)]
#[derive(Default, Serialize, Deserialize)]
struct Film<T: Send + Sync> {
    frames: BTreeMap<u8, T>,
}

fn assert_whole(poster: &Id<Layer>) {
    let [image, film] = &poster.layers[..] else { panic!("there are two layers") };
    assert_eq!((poster.class(), &*poster.title()), (Layer::class(), "Poster"));
    let image = image.downcast_ref::<Image>().unwrap();
    assert_eq!((image.pixels, &*image.mask.as_ref().unwrap().title()), ((640, 480), "Maske ü"));
    assert_eq!(film.downcast_ref::<Film<f32>>().unwrap().frames, BTreeMap::from([(1, 0.1)]));
}

#[test]
fn stored_json_opens_and_is_written_the_same() {
    Class::register_saved::<Film<f32>>();
    let stored = include_str!("stored/poster.json");
    let poster = serde_json::from_str(stored).unwrap();
    assert_whole(&poster);
    assert_eq!(serde_json::to_string(&poster).unwrap(), stored.trim_end());
}

#[test]
fn stored_postcard_opens_and_is_written_the_same() {
    Class::register_saved::<Film<f32>>();
    let stored = include_bytes!("stored/poster.postcard");
    let poster = postcard::from_bytes(stored).unwrap();
    assert_whole(&poster);
    assert_eq!(postcard::to_allocvec(&poster).unwrap(), stored);
}
