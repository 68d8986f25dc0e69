use objrt::prelude::*;

#[objc_protocol]
trait Store {
    fn put(&self, key: &str, value: u32) -> bool;
}

#[objc_protocol]
trait Cache: Store {}

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Cache for Person {} //~ //~

fn main() {}
