use objrt::prelude::*;

#[objc_protocol]
trait Store<T> { //~
    #[optional]
    fn put(&self, value: T);
}

#[objc_protocol]
unsafe trait Raw {} //~

fn main() {}
