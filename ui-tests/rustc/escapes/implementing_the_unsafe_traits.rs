use objrt::prelude::*;

#[objc_class]
struct Small;

struct Plain;

impl objrt::Inherits<Small> for Plain {} //~

fn main() {}
