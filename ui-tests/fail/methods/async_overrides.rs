use objrt::prelude::*;

#[objc_class]
struct Disk;

#[objc_class]
impl Disk {
    async fn load(&self, key: &str) -> usize {
        key.len()
    }
}

#[objc_class(extends = Disk)]
struct Cache;

#[objc_class]
impl Cache {
    async fn load(&self, key: String) -> usize { //~
        key.len()
    }
}

fn main() {}
