use objrt::prelude::*;

#[objc_protocol]
trait Copying {
    fn copy(&self) -> Id<Self>; //~
}

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Copying for Person {
    fn copy(&self) -> Id<Self> { Id::new(Self::default()) }
}

fn main() {}
