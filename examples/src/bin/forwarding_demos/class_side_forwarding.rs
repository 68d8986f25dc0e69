//! A class forwards through hooks of its own, and only to what a class can answer.
//!
//! Renaming `browse` to an instance method fails: the target is still the class, so the new
//! selector goes through the same hooks and is not recognized. Renaming to a class method works.

use objrt::prelude::*;

#[objc_class]
struct Library;

#[objc_class]
impl Library {
    fn read(&self) {
        println!("reading");
    }

    fn open() {
        println!("the library opens");
    }

    #[method_signature_for_selector]
    fn signature(_: Class, sel: Sel) -> Option<Signature> {
        renamed(sel).and_then(|_| Signature::parse("v@:").ok()).or_else(|| super.signature(sel))
    }

    #[forward_invocation]
    fn forward(_: Class, inv: &mut Invocation) -> Result<(), SendError> {
        let Some(sel) = renamed(inv.selector()) else { return super.forward(inv) };
        println!("{inv} becomes {sel}");
        inv.set_selector(sel);
        inv.invoke()
    }
}

fn renamed(sel: Sel) -> Option<Sel> {
    match sel.name() {
        "browse" => Some(sel!(read)),
        "unlock" => Some(sel!(open)),
        _ => None,
    }
}

pub fn run() {
    super::traced(|| try_msg_send![Library::class(), browse]);
    super::traced(|| try_msg_send![Library::class(), unlock]);
}
