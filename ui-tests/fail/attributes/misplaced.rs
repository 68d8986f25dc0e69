use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[cmd] //~
    fn run(&self) {}

    #[property] //~
    fn age(&self) -> u8 { 0 }

    #[optional] //~
    fn rest(&self) {}

    fn eat(&self, #[overrides] _meal: u8) {} //~

    #[selector("LIMIT")] //~
    const LIMIT: u8 = 3;
}

fn main() {}
