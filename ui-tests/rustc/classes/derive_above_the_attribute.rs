use objrt::prelude::*;

#[derive(Default)] //~
#[objc_class]
struct Person { name: String }

fn main() {}
