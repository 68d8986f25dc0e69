use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn greet(&self, other: &str) -> String {
        format!("hello {other}")
    }
}

#[objc_class(extends = Person)]
#[derive(Default)]
struct Student;

#[objc_class]
impl Student {
    fn wave(&self) -> usize {
        super.great("Ann") //~
    }
}

fn main() {}
