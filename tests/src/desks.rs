//! A class that forwards, for tests to hook from another crate.

use objrt::prelude::*;

/// Answers `quote:` by forwarding it, and no other unknown message.
#[objc_class]
#[derive(Debug, Default)]
pub struct Desk;

#[objc_class]
impl Desk {
    /// The price of some items, which the forwarder supplies.
    pub fn quote(&self, items: u32) -> u32;

    #[method_signature_for_selector]
    fn signature(&self, sel: Sel) -> Option<Signature> {
        let quote = method!(Desk::quote);
        (sel == quote.selector()).then(|| quote.signature()).or_else(|| super.signature(sel))
    }

    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
        inv.invoke_with_target(&Id::new(Supplier::default()))
    }
}

/// Inherits the forwarder.
#[objc_class(extends = Desk)]
#[derive(Debug, Default)]
pub struct FrontDesk;

#[objc_class]
impl FrontDesk {
    /// A method of its own.
    pub fn greet(&self, name: &str) -> String {
        format!("hello {name}")
    }
}

#[objc_class]
#[derive(Default)]
struct Supplier;

#[objc_class]
impl Supplier {
    fn quote(&self, items: u32) -> u32 {
        items * 5
    }
}
