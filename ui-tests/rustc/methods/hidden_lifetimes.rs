use objrt::prelude::*;

type Text<'a> = &'a str;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn say(&self, _text: Text) {} //~ //~
    fn chars(&self) -> std::str::Chars { "".chars() } //~ //~
}

fn main() {}
