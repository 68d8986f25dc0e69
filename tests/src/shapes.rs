//! A protocol with defaults and std supertraits, and a class with an `#[init]`, for another crate.

use std::fmt::{self, Debug};

use objrt::prelude::*;

/// A flat figure.
#[objc_protocol]
pub trait Shape: Debug + fmt::Display + 'static {
    /// The length of a side.
    fn side(&self) -> u32;

    /// The area, which by default is a square's.
    fn area(&self) -> u32 {
        self.side() * self.side()
    }

    /// The area, between two texts.
    #[selector("labelFrom:to:")]
    fn label(&self, before: &str, mut after: String) -> String {
        after.insert_str(0, &format!("{before}{}", self.area()));
        after
    }

    /// The area of several, later.
    async fn total(&self, count: u32) -> u32 {
        std::future::ready(count).await * self.area()
    }

    /// The number of corners.
    fn corners() -> u32 {
        4
    }

    /// The sum of the angles, in degrees.
    async fn angles() -> u32 {
        (Self::corners() - 2) * 180
    }
}

/// Takes every default.
#[objc_class]
#[derive(Default)]
pub struct Tile {
    /// What has set the object up.
    #[property]
    pub trail: Prop<String>,
}

#[objc_class]
impl Tile {
    #[init]
    fn begin(&self) {
        self.set_trail(format!("tile of {}", self.class()));
    }
}

#[objc_class]
impl Shape for Tile {
    fn side(&self) -> u32 {
        3
    }
}

impl Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tile").field(&3).finish()
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("a tile")
    }
}
