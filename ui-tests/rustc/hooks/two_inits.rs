use objrt::prelude::*;

#[objc_class]
struct View;

#[objc_class]
impl View {
    #[init]
    fn first(&self) {}
}

#[objc_class(extension)]
impl View {
    #[init]
    fn second(&self) {} //~
}

fn main() {}
