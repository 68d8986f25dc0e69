use objrt::prelude::*;

#[objc_class]
struct Person { age: u8 }

fn main() {
    Id::new(Person { age: 3 }); //~
}
