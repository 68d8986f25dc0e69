use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn run(&self) {}

    #[selector("run")] //~
    fn sprint(&self) {}

    #[selector("a")]
    #[selector("b")] //~
    fn twice(&self) {}

    fn eat(&self) {}

    fn eat(&self) {} //~
}

fn main() {}
