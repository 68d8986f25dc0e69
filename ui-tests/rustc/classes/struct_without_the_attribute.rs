use objrt::prelude::*;

struct Person;

#[objc_class]
impl Person { //~
    fn run(&self) {}
    fn species() -> u8 { 1 }

    #[constructor]
    fn new() -> Self { Self }

    #[load]
    fn load() {}
}

fn main() {}
