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

struct Plain;

fn main() {
    method!(Person::great); //~
    method!(Plain::greet); //~
    property!(Person::name); //~
}
