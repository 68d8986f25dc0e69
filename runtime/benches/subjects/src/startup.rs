//! What the programs in `bin` share: they differ only in how many classes they declare.

use std::hint::black_box;
use std::time::Instant;

use objrt::prelude::*;

use crate::Counter;

/// Repeats the items in ten modules, once for each `*` before them.
#[macro_export]
macro_rules! tenfold {
    (* $($items:tt)*) => {
        $crate::tenfold! { @in [a b c d e f g h i j] { $($items)* } }
    };
    (@in [$($module:ident)*] $items:tt) => {
        $(mod $module { $crate::tenfold! $items })*
    };
    ($($item:item)*) => { $($item)* };
}

/// Declares ten classes for one `*`, and a thousand for three.
#[macro_export]
macro_rules! bystanders {
    ($($times:tt)*) => {
        $crate::tenfold! {
            $($times)*
            #[objrt::objc_class]
            struct Bystander;

            #[objrt::objc_class]
            impl Bystander {
                fn stand_by(&self) {}
            }
        }
    };
}

/// Prints the nanoseconds that the process's first object and message take.
pub fn time_first_send() {
    let start = Instant::now();
    let counter = Id::new(Counter::default());
    black_box(msg_send![counter, step: 1_u64 => u64]);
    println!("{}", start.elapsed().as_nanos());
}
