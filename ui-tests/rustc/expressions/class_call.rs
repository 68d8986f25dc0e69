use objrt::prelude::*;

#[objc_class]
struct Animal;

#[objc_class]
impl Animal {
    fn label(count: u8) -> String { count.to_string() }
    fn eat(&self) {}
}

#[objc_class(extends = Animal)]
struct Cat;

fn main() {
    class_call!(Cat::label); //~
    class_call!(Cat::label("two")); //~
    class_call!(Cat::lable(2)); //~
    class_call!(Cat::eat()); //~
}
