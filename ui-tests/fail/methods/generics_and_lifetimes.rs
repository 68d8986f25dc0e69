use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn say<T: ToString>(&self, _text: T) {} //~
    fn sized(&self) where Self: Sized {} //~
    fn forever(&'static self) {} //~
}

fn main() {}
