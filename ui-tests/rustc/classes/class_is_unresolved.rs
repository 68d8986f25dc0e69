use objrt::prelude::*;

#[objc_class]
impl Persn { //~
    fn run(&self) {}
    fn species() -> u8 { 1 }
}

fn main() {}
