use objrt_ui_library::forbidding::Shelf;
use objrt::prelude::*;

#[objc_protocol]
trait Named {
    fn name(&self) -> String;
}

#[objc_class]
impl<T: Clone + Send + Sync> Named for Shelf<T> { //~
    fn name(&self) -> String { String::new() }
}

fn main() {}
