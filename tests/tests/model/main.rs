//! The object model: categories, protocols, properties, run-time classes and introspection.

#![forbid(unsafe_code)]

mod associated;
mod built_classes;
mod cached_code;
mod categories;
mod coherence;
mod delegates;
mod dumps;
mod explain;
mod introspection;
mod local;
mod names;
mod properties;
mod protocols;
mod reparenting;
mod swizzling;
mod unsendable;
mod updates;

use objrt::prelude::*;
use objrt_tests::support::{instance, subclass};

/// A new subclass whose method `name` returns the class's name.
fn named_subclass(name: &'static str, superclass: Class) -> Class {
    ClassBuilder::new(name, superclass).method(sel!(name), returning(name)).register().unwrap()
}

fn returning(text: &'static str) -> Imp {
    imp!(|_: &Object| -> String { text.into() })
}

fn name_of(object: &Object) -> String {
    msg_send![object, name => String]
}

fn texts<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[track_caller]
fn assert_says(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{text:?} does not say {part:?}");
}
