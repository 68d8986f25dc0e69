use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[dealloc]
    fn close(&self) {}

    #[constructor]
    fn new() -> Self { Self::default() }
}

#[objc_class(extension)]
impl Person {
    #[dealloc]
    fn flush(&self) {} //~

    #[constructor]
    fn empty() -> Self { Self::default() } //~
}

fn main() {}
