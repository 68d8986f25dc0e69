use objrt::prelude::*;

#[objc_class]
struct Person { age: u8 }

fn birthday(person: Id<Person>) {
    person.age += 1; //~
}

fn main() {}
