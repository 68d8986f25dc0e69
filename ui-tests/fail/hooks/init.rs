use objrt::prelude::*;

#[objc_class]
struct View;

#[objc_class]
impl View {
    #[init]
    fn with_title(&self, _title: &str) {} //~

    #[init]
    fn fallible(&self) -> Result<(), String> { Ok(()) } //~

    #[init]
    fn chained(&self) { super.chained() } //~
}

#[objc_category(Setup)]
impl View {
    #[init] //~
    fn more(&self) {}
}

#[objc_protocol]
trait Prepared {
    #[init] //~
    fn prepare(&self) {}
}

fn main() {}
