use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[export]
    fn fill(&self, _out: &mut String) {} //~

    #[export]
    fn skip(&self, _: u8) {} //~

    #[export] //~
    #[initialize]
    fn initialize(_cls: Class) {}
}

fn main() {}
