use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn age(&self) -> u8 {
        "ten" //~
    }
}

fn main() {}
