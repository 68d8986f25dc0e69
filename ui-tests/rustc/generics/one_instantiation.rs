use objrt::prelude::*;

#[objc_class]
struct Holder<T: Send + Sync> { value: T }

type Byte = Holder<u8>;

#[objc_class]
impl Byte { //~
    fn get(&self) -> u8 { self.value }
}

#[objc_class]
impl Holder<char> {
    #[init]
    fn start(&self) {} //~
}

fn main() {}
