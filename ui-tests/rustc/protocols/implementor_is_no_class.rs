use objrt::prelude::*;

#[objc_protocol]
trait Store {
    fn put(&self, key: &str, value: u32) -> bool;
}

struct Plain;

#[objc_class]
impl Store for Plain { //~ //~
    fn put(&self, _key: &str, _value: u32) -> bool { true }
}

fn main() {}
