use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn eat(&self, _meal: Meal) {} //~
    fn pet(&self) -> Option<Animal> { None } //~
}

#[objc_class]
struct House {
    door: Door, //~
}

fn main() {}
