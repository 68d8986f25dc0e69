use objrt::prelude::*;

#[objc_protocol]
trait Store {
    fn put(&self, key: &str, value: u32) -> bool;
}

#[objc_class]
#[derive(Default)]
struct Person;

impl Store for Person { //~
    fn put(&self, _key: &str, _value: u32) -> bool { true }
}

fn main() {}
