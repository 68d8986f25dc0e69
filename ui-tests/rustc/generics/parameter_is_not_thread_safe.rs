use objrt::prelude::*;

#[objc_class] //~
struct Holder<T> { value: T }

#[objc_class]
impl<T> Holder<T> {
    fn get(&self) -> &T { &self.value }
}

fn main() {}
