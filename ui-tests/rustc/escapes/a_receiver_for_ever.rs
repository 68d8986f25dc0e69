use objrt::prelude::*;

#[objc_class]
struct Person;

type Forever = &'static Person;

static KEPT: std::sync::Mutex<Option<Forever>> = std::sync::Mutex::new(None);

fn main() {
    imp!(|this: &Person| *KEPT.lock().unwrap() = Some(this)); //~
}
