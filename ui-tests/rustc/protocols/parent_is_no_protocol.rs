use objrt::prelude::*;

trait Plain {}

#[objc_protocol]
trait Store: Plain { //~
    fn flush(&self);

    fn close(&self) { self.flush() }
}

fn main() {}
