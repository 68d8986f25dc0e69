use objrt::prelude::*;

type Name = &'static str;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn keep(&self, _name: Name) {}
}

fn main() {
    let name = String::from("Ann");
    Id::new(Person::default()).keep(&name); //~
}
