use objrt::prelude::*;

trait Store {
    fn put(&self, key: &str) -> bool;
}

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Store for Person { //~
    fn put(&self, _key: &str) -> bool { true }
}

fn main() {}
