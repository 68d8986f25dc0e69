use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn five<'a, 'b, 'c, 'd, 'e>(&self, _a: (&'a u8, &'b u8, &'c u8), _b: (&'d u8, &'e u8)) {} //~
    fn nested(&self, _names: Vec<impl ToString>) {} //~
}

#[objc_protocol]
trait Greeter {
    fn greet(&self, name: impl Into<String>); //~
}

fn main() {}
