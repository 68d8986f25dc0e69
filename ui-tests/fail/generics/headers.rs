use objrt::prelude::*;

#[objc_class]
struct View<'a> { text: &'a str } //~

#[objc_class(extends = T)] //~
struct Mixin<T: Send + Sync> { value: T }

#[objc_class]
struct Holder<T: Send + Sync> { value: T }

#[objc_class]
impl<T: Send + Sync> Holder<Vec<T>> { //~
    fn count(&self) -> usize { self.value.len() }
}

#[objc_category(Extra)]
impl<T: Send + Sync> Holder<T> { //~
    fn extra(&self) {}
}

#[objc_class(extension, handle = MORE)] //~
impl<T: Send + Sync> Holder<T> {
    #[load] //~
    fn load() {}
}

#[objc_class]
struct Pair<T>(T, T); //~

#[objc_class]
impl<T> Pair<T> {
    fn run(&self) {}
}

fn main() {}
