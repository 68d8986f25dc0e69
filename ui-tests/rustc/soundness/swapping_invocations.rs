use objrt::prelude::*;

fn swap(a: &mut Invocation, b: &mut Invocation) {
    std::mem::swap(a, b); //~
}

fn main() {}
