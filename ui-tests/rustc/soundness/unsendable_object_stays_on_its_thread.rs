use objrt::prelude::*;

#[objc_class(unsendable)]
struct View { width: std::cell::Cell<u32> }

fn assert_send(_: impl Send) {}

fn send(view: Id<View>) {
    assert_send(view); //~
}

fn main() {}
