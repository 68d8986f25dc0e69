use objrt::prelude::*;

unsafe fn danger() -> Id<Object> {
    Id::new(Object::new())
}

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn run(&self) {
        danger(); //~
    }
}

fn main() {
    msg_send![danger(), run]; //~
    msg_send![Object::class(), take: danger()]; //~
    imp!(|_this: &Person| drop(danger())); //~
}
