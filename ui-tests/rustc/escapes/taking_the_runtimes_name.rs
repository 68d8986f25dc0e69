#![forbid(unsafe_code)]

extern crate objrt as real;
extern crate self as objrt;

/// The runtime, where any type is thread-safe.
pub mod __private {
    pub use real::__private::*;

    pub trait IsThreadSafe {
        const OK: usize = 0;
    }

    impl<T> IsThreadSafe for T {}
}

#[real::objc_class] //~
struct Racy {
    count: std::cell::Cell<u64>,
}

fn main() {}
