//! The host's classes, which know nothing of Lua.

use objrt::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize, Serialize)]
pub struct Line {
    pub item: String,
    pub price: f32,
    pub quantity: u8,
}

#[objc_class]
#[derive(Default)]
pub struct Cart {
    #[property]
    lines: Prop<Vec<Line>>,
}

#[objc_class]
impl Cart {
    pub fn add(&self, line: Line) {
        self.set_lines([self.lines(), vec![line]].concat());
    }

    pub fn total(&self) -> f32 {
        self.lines().iter().map(|line| line.price * f32::from(line.quantity)).sum()
    }

    /// Faulty: it gives the discount, and not what is left to pay.
    pub fn discounted(&self, percent: u8) -> f32 {
        self.total() * f32::from(percent) / 100.0
    }

    pub fn check_out(&self, payment: &str) -> Result<String, String> {
        Ok(format!("paid {:.2} by {payment}", self.total()))
    }
}

/// All but `set_lines`.
pub fn exposed() -> objrt_lua::Exposed {
    vec![(Cart::class(), &["add", "check_out", "discounted", "lines", "total"])]
}
