use objrt::prelude::*;

#[objc_class(root)]
struct Proxy;

#[objc_class]
impl Proxy {
    fn run(&self) {
        msg_send![super, run]; //~
    }
}

fn main() {}
