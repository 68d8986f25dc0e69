use objrt::prelude::*;

#[objc_class]
struct Person;

// The compiler's parser takes this, so only the attribute can say that it is no method.
#[objc_class]
impl Person {
    #[cfg(any())]
    fn odd(&self, _: ..., last: u8) {} //~
}

fn main() {}
