use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn class(&self) -> u8 { 1 } //~
    fn retain(&self) {} //~
    fn clone(&self) -> u8 { 1 } //~
    fn downcast_ref(&self) {} //~
}

fn main() {}
