use objrt::prelude::*;

macro_rules! getter {
    ($name:ident) => { fn $name(&self) {} };
}

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    getter!(age); //~
}

fn main() {}
