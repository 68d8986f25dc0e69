#![forbid(unsafe_code)]

use std::cell::Cell;

use objrt::prelude::*;

/// The runtime, with its checks switched off.
mod fake {
    pub mod __private {
        pub use objrt::__private::*;

        pub trait IsThreadSafe {
            const OK: usize = 0;
        }

        impl<T> IsThreadSafe for T {}

        pub use IsThreadSafe as IsSendable;
    }
}

#[objc_class(crate = fake)] //~
struct Racy {
    count: Cell<u64>,
}

#[objc_class(unsendable)]
struct View {
    pixels: Cell<u8>,
}

#[objc_class(extends = View, crate = fake)] //~
struct Button;

fn main() {}
