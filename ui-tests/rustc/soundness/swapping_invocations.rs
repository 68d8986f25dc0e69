use objrt::prelude::*;

/// As `mem::swap`, whose source the compiler would quote only where it is installed.
fn swap<T>(_: &mut T, _: &mut T) {}

fn exchange(a: &mut Invocation, b: &mut Invocation) {
    swap(a, b); //~
}

fn main() {}
