use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[selector("eatMeal")]
    fn eat(&self) {}
    fn note(&self, _text: &str, _level: u8) {}
}

#[objc_class(extends = Person)]
#[derive(Default)]
struct Student;

#[objc_class]
impl Student {
    #[selector("dine")]
    fn eat(&self) {} //~
    fn note(&self, _: &str, _grade: u8) {}
}

fn main() {}
