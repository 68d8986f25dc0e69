use objrt::prelude::*;

#[objc_class]
struct Holder<T: Send + Sync> { value: T }

#[objc_class]
impl<T: Send + Sync> Holder<T> {
    fn put(&self, _value: T) {}
}

#[objc_class(extends = Holder<T>)]
struct Wrong<T: Send + Sync>;

#[objc_class]
impl<T: Send + Sync> Wrong<T> {
    fn put(&self, _value: Option<T>) {} //~
}

fn main() {
    Wrong::<u8>::class();
}
