use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn new() -> Self { Self::default() }
}

#[objc_class(extends = Person)]
#[derive(Default)]
struct Student;

#[objc_class]
impl Student {
    fn new() -> Self { Self::default() } //~
}

fn main() {}
