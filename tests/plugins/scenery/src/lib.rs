//! A second `dylib` of the host's, which does not have the runtime in it.

#![forbid(unsafe_code)]

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
pub struct Tree;

#[objc_category(Shade)]
impl api::Creature {
    fn shade(&self) -> u32 {
        3
    }
}
