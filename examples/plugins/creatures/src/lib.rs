//! Edit this while the meadow runs, and run `cargo build`.
//!
//! Change a glyph or a walk, or add a species. Then add a field, and see the meadow refuse it.

#![forbid(unsafe_code)]

use objrt::prelude::*;
use world::{Creature, Species};

objrt::plugin!();

#[objc_class(extends = Creature)]
#[derive(Default)]
struct Rabbit {
    #[property]
    hops: Prop<u32>,
}

#[objc_class]
impl Rabbit {
    fn live(&self) {
        super.live();
        if self.age().is_multiple_of(3) {
            self.set_hops(self.hops() + 1);
            self.walk(2, if self.hops().is_multiple_of(2) { 1 } else { -1 });
        }
    }

    fn thought(&self) -> Option<String> {
        Some(format!("{} hops so far", self.hops()))
    }
}

#[objc_class]
impl Species for Rabbit {
    fn glyph(&self) -> char {
        'r'
    }
}

#[objc_class(extends = Creature)]
#[derive(Default)]
struct Fox;

#[objc_class]
impl Fox {
    fn live(&self) {
        super.live();
        self.walk(-1, i32::from(self.age().is_multiple_of(8)));
    }

    fn thought(&self) -> Option<String> {
        Some("where are the rabbits?".into())
    }
}

#[objc_class]
impl Species for Fox {
    fn glyph(&self) -> char {
        'F'
    }
}
