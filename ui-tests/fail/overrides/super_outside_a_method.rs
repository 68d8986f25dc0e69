use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[dealloc]
    fn dealloc(&self) {
        super.dealloc(); //~
    }

    fn name(&self) -> String {
        super.name //~
    }
}

fn main() {
    msg_send![super, run]; //~
}
