use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_category] //~
impl Person {
    fn bow(&self) {}
}

#[objc_category("Manners")] //~
impl Person {}

#[objc_category(Speed, priority = high)] //~
impl Person {}

#[objc_class(handle = BLOCK)] //~
impl Person {}

fn main() {}
