use objrt::prelude::*;

#[objc_protocol]
trait Store<'a> { //~
    #[optional]
    fn put(&self, value: &'a str);
}

#[objc_protocol]
unsafe trait Raw {} //~

fn main() {}
