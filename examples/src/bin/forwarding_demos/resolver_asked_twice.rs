//! One unhandled message reaches the resolver twice.
//!
//! The first time is the lookup's. The second is the root's `methodSignatureForSelector:` looking
//! for the method again. The lookup caches its miss, so a repeat shows only the second.

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Sleeper;

#[objc_class]
impl Sleeper {
    #[resolve_instance_method]
    fn resolve(_: Class, sel: Sel) -> bool {
        println!("asked to resolve {sel}");
        super.resolve(sel)
    }
}

pub fn run() {
    let sleeper = Id::<Sleeper>::default();
    for _ in 0..2 {
        if let Err(error) = try_msg_send![sleeper, wake] {
            println!("{error}");
        }
    }
}
