use objrt::prelude::*;

#[objc_class]
struct Holder<T: Send + Sync> { value: T } //~

#[objc_class]
impl<T: Clone + Send + Sync> Holder<T> {
    fn get(&self) -> T { self.value.clone() }
}

fn main() {}
