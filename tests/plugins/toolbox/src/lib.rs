//! A `dylib` that only a plugin depends on, and that can be a plugin itself.

#![forbid(unsafe_code)]

use objrt::prelude::*;

objrt::plugin!(on_unload = || (), on_reload = || api::note("toolbox reloaded"));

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
