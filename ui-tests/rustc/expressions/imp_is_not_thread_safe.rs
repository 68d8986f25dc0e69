use objrt::prelude::*;

fn main() {
    let shared = std::cell::Cell::new(1);
    imp!(|_this: &Object| -> i32 { shared.get() }); //~
}
