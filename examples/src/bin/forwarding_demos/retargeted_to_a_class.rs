//! A forwarder turns an instance message with no arguments into a class message with one.

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Diner;

#[objc_class]
impl Diner {
    #[method_signature_for_selector]
    fn signature(&self, sel: Sel) -> Option<Signature> {
        if sel == sel!(order) { Signature::parse("v@:@").ok() } else { super.signature(sel) }
    }

    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
        inv.set_target(Chef::class().retain());
        inv.set_selector(sel!(cook:));
        // The sender passed nothing, so there is no argument to replace.
        inv.push_arg(String::from("soup"));
        println!("now {inv:?}");
        inv.invoke()
    }
}

#[objc_class(extends = Diner)]
struct Chef;

#[objc_class]
impl Chef {
    fn cook(dish: &str) {
        println!("cooking {dish}");
    }
}

pub fn run() {
    super::traced(|| try_msg_send![Id::<Diner>::default(), order]);
}
