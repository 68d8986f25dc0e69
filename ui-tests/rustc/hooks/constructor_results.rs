use objrt::prelude::*;

struct Silent;

#[objc_class]
struct View;

#[objc_class]
impl View {
    #[constructor]
    fn new() -> Result<Self, Silent> { //~
        Err(Silent)
    }
}

fn main() {}
