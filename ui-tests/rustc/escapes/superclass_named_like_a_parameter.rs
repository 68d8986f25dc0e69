//! The expansion has a type parameter, which must not capture a name in the user's `extends`.

use objrt::prelude::*;

struct __A;

trait Pick {
    type Class;
}

impl Pick for __A {
    type Class = Object;
}

impl<T: ClassType> Pick for T {
    type Class = Large;
}

#[objc_class(extends = <__A as Pick>::Class)]
struct Small;

#[objc_class]
struct Large { words: [u64; 16] }

fn grow(small: Id<Small>) -> Id<Large> {
    small.upcast() //~
}

fn main() {}
