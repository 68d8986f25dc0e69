#![deny(deprecated)]

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Lamp {
    #[property]
    #[deprecated = "it is electric"]
    oil: Prop<u8>,
}

fn main() {
    let lamp = Id::new(Lamp::default());
    lamp.set_oil(1); //~
    lamp.oil(); //~
}
