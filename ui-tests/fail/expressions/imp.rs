use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

fn run(_: &Person) {}

fn main() {
    imp!(run); //~
    imp!(|| {}); //~
    imp!(|this| {}); //~
    imp!(|this: &Person, x| {}); //~
    imp!(|this: &mut Person| {}); //~
    imp!(|this: &Person| -> impl Sized {}); //~
    imp!(async |this: &Person| {}); //~
}
