use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn say<T: ToString>(&self, _text: T) {} //~
    fn shout(&self, _text: impl ToString) {} //~
    fn pick<'a>(&self, text: &'a str) -> &'a str { text } //~
    fn sized(&self) where Self: Sized {} //~
    fn digits(&self) -> impl Iterator<Item = u8> { 0..10 } //~
}

fn main() {}
