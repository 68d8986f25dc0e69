use objrt::prelude::*;

#[objc_class]
#[derive(PartialEq, Eq)]
struct Person {
    height: f32, //~
}

#[derive(serde::Serialize)] //~
struct Roll {
    first: Id<Person>,
}

fn main() {
    let _ = Object::new() == Object::new(); //~
}
