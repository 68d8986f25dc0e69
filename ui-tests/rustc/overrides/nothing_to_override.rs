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
    #[overrides]
    fn great(&self, other: &str) -> String { other.into() } //~

    fn study(&self) { super.study() } //~
}

fn main() {}
