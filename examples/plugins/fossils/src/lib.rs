//! A plugin from before the meadow began to ask its creatures for a `thought`.

#![forbid(unsafe_code)]

use objrt::prelude::*;
use world::{Creature, Species};

objrt::plugin!();

#[objc_class(extends = Creature)]
#[derive(Default)]
struct Tortoise;

#[objc_class]
impl Tortoise {
    fn live(&self) {
        super.live();
        self.walk(i32::from(self.age().is_multiple_of(10)), 0);
    }
}

#[objc_class]
impl Species for Tortoise {
    fn glyph(&self) -> char {
        'o'
    }
}
