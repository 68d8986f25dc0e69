use objrt::prelude::*;

#[objc_class]
struct Holder<T> { value: T } //~

#[objc_class]
impl<T: Clone> Holder<T> { //~
    #[selector("value")]
    fn get(&self) -> T { self.value.clone() }
    fn declared(&self);
}

#[objc_class]
struct View<'a> { text: &'a str } //~

fn main() {
    Id::new(Holder { base: Object::new(), value: 1 }).get();
}
