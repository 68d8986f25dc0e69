//! A packed class would misalign its root, however the `repr` is written.

use objrt::prelude::*;

#[objc_class]
#[cfg_attr(all(), repr(packed))] //~
struct Packed { flag: u8 }

fn main() {}
