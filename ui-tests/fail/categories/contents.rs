use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_category(Manners)]
impl Person {
    const DEPTH: u8 = 3; //~

    #[dealloc] //~
    fn close(&self) {}

    #[constructor] //~
    fn polite() -> Self { Self::default() }

    fn bow(&mut self) {} //~
}

fn main() {}
