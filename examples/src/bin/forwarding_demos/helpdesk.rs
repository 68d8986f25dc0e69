//! The object that several demos hand their messages to.

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
pub struct Helpdesk;

#[objc_class]
impl Helpdesk {
    /// Returns a ticket number, which a sender that names no result type never sees.
    fn report(&self, fault: &str, detail: &str) -> i64 {
        println!("helpdesk: {fault}, {detail}");
        1
    }
}

impl Helpdesk {
    /// The signature of the helpdesk's method for `sel`, if it has one.
    pub fn signature_of(sel: Sel) -> Option<Signature> {
        Some(Self::class().instance_method(sel)?.signature())
    }
}
