use objrt::prelude::*;

#[objc_class]
struct Small;

struct Plain;

impl objrt::Inherits<Small> for Plain {} //~

impl Encode for Plain { //~
    fn encoding() -> objrt::encoding::Encoding {
        objrt::encoding::Encoding::Int
    }
}

fn main() {}
