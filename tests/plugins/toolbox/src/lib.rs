//! A `dylib` that only a plugin depends on.

#![forbid(unsafe_code)]

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
pub struct Hammer;

#[objc_category(Tools)]
impl api::Creature {
    #[load]
    fn load() {
        api::note("toolbox loaded");
    }

    fn tool(&self) -> String {
        "hammer".into()
    }
}

#[inline(never)]
pub fn open() {
    api::note("toolbox opened");
}
