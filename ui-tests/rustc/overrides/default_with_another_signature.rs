use objrt::prelude::*;

#[objc_protocol]
trait Store {
    fn size(&self) -> u32 { 0 }
}

#[objc_class]
struct Disk;

#[objc_class]
impl Store for Disk {}

#[objc_class(extends = Disk)]
struct Raid;

#[objc_class]
impl Raid {
    fn size(&self) -> u64 { 0 } //~
}

fn main() {}
