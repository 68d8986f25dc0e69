use objrt::prelude::*;

#[objc_protocol]
trait Store {
    fn put(&self, key: &str, value: u32) -> bool;
}

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Store for Person {} //~

fn main() {}
