use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn rename(&mut self) {} //~
    fn consume(self) {} //~
    fn keep(self: Id<Self>) {} //~
    fn both(&self, #[receiver] _cls: Class) {} //~
    fn twice(&self, #[cmd] _a: Sel, #[cmd] _b: Sel) {} //~
}

fn main() {}
