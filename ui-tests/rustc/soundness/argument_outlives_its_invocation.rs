use objrt::prelude::*;

fn keep(inv: &mut Invocation) -> &'static str {
    inv.arg::<str>(0).unwrap() //~
}

fn main() {}
