use objrt::prelude::*;

struct Plain;

fn main() {
    msg_send![Plain, run]; //~
    imp!(|_this: &Plain| {}); //~
    imp!(|_this: Id<Object>| {}); //~
}
