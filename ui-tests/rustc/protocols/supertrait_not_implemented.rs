use objrt::prelude::*;

#[objc_protocol]
trait Store: std::fmt::Debug {
    fn size(&self) -> u32 { 0 }
}

#[objc_class]
struct Person;

#[objc_class]
impl Store for Person {} //~

fn main() {}
