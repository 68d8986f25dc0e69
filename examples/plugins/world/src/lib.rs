//! What the meadow and its plugins share. As a `dylib`, it also holds their one copy of objrt.

#![forbid(unsafe_code)]

use objrt::prelude::*;

pub const WIDTH: i32 = 48;
pub const HEIGHT: i32 = 12;

/// What the meadow keeps for each creature, whatever its species.
#[objc_class]
#[derive(Default)]
pub struct Creature {
    #[property]
    pub x: Prop<i32>,
    #[property]
    pub y: Prop<i32>,
    #[property]
    pub age: Prop<u32>,
}

#[objc_class]
impl Creature {
    /// One turn of its life.
    pub fn live(&self) {
        self.set_age(self.age() + 1);
    }

    /// Moves it. The meadow wraps around.
    pub fn walk(&self, right: i32, down: i32) {
        self.set_x((self.x() + right).rem_euclid(WIDTH));
        self.set_y((self.y() + down).rem_euclid(HEIGHT));
    }
}

/// The meadow stocks every subclass of [`Creature`] that adopts this.
#[objc_protocol]
pub trait Species {
    fn glyph(&self) -> char;
}
