use objrt::prelude::*;

#[objc_class]
struct Counter {
    count: std::cell::Cell<u32>, //~
    name: std::rc::Rc<str>, //~
}

fn main() {}
