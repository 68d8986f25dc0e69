//! Methods whose signatures have lifetimes, each with an override.

use objrt::prelude::*;

pub struct Tally<'a>(pub &'a mut u64);

#[objc_class]
#[derive(Default)]
pub struct Label {
    text: String,
}

#[objc_class]
impl Label {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn count(&self, tally: &mut Tally<'_>) {
        *tally.0 += self.text.len() as u64;
    }
}

#[objc_class(extends = Label)]
#[derive(Default)]
pub struct Caption;

#[objc_class]
impl Caption {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn count(&self, tally: &mut Tally<'_>) {
        *tally.0 ^= self.text.len() as u64;
    }
}
