use objrt::prelude::*;

#[derive(Encode)]
#[repr(C)]
struct Label {
    text: String, //~
}

fn main() {}
