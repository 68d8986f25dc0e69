use objrt::prelude::*;

#[objc_class]
#[repr(C, packed)] //~
struct Packed { byte: u8, word: u32 }

#[objc_class]
#[repr(transparent)] //~
struct Wrapper { word: u32 }

#[objc_class]
struct Based { base: Object } //~

fn main() {}
