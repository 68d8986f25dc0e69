use objrt::prelude::*;

#[objc_protocol]
trait Checked {
    #[track_caller] //~
    fn check(&self);
}

#[objc_class]
struct Person;

#[objc_class]
impl Person {
    #[track_caller] //~
    fn age(&self) -> u8 {
        3
    }

    #[constructor]
    #[track_caller]
    fn new() -> Self {
        Self { base: Object::new() }
    }
}

fn main() {
    Id::new(Person::new()).age();
}
