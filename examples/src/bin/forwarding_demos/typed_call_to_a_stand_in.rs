//! A method that is only declared is called like any other, and another object does the work.

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Dog;

#[objc_class]
impl Dog {
    fn fetch(&self) {
        println!("the dog fetches");
    }
}

#[objc_class]
#[derive(Default)]
struct Owner;

#[objc_class]
impl Owner {
    fn fetch(&self);

    #[forwarding_target_for_selector]
    fn target(&self, sel: Sel) -> Option<Id<Object>> {
        (sel == sel!(fetch)).then(|| Id::<Dog>::default().upcast())
    }
}

pub fn run() {
    super::traced(|| {
        Id::<Owner>::default().fetch();
        Ok(())
    });
}
