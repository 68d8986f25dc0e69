use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[selector("note:")] //~
    fn note(&self, _text: &str, _level: u8) {}

    #[selector("run:")] //~
    fn run(&self) {}

    #[selector("eat")] //~
    fn eat(&self, _meal: u32) {}
}

fn main() {
    Id::new(Person::default()).note("callers still compile", 1);
}
