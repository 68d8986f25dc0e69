use objrt::prelude::*;

#[objc_class]
struct Printer;

#[objc_class]
impl Printer {
    #[export]
    fn print(&self, #[export(default = "one")] _copies: u8) {} //~
}

fn main() {}
