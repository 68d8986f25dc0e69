use objrt::prelude::*;

#[objc_class]
enum Mood { Happy } //~

#[objc_class]
impl Mood {
    fn smile(&self) {}
}

#[objc_class]
union Bits { word: u32 } //~

fn main() {}
