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

#[objc_class]
impl Person { //~
    fn run(&self) {}
}

fn main() {}
