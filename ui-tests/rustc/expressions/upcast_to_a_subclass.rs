use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class(extends = Person)]
#[derive(Default)]
struct Student;

fn main() {
    Id::new(Person::default()).upcast::<Student>(); //~
}
