use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[initialize]
    fn initialize(_cls: &Class) {} //~

    fn species(#[receiver] _cls: String) {} //~

    fn run(&self, #[cmd] _sel: &str) {} //~
}

fn main() {}
