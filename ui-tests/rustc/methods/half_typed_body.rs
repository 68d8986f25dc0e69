use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn age(&self) -> u8 {
        let age = ; //~
        age
    }
}

fn main() {
    assert_eq!(Id::new(Person::default()).age(), 3);
}
