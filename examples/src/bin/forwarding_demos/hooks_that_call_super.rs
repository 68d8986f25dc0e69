//! Overrides that only watch, and leave each decision to `super`, change nothing.

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Bystander;

#[objc_class]
impl Bystander {
    #[resolve_instance_method]
    fn resolve(_: Class, #[cmd] hook: Sel, sel: Sel) -> bool {
        println!("{hook} {sel}");
        super.resolve(sel)
    }

    #[forwarding_target_for_selector]
    fn target(&self, #[cmd] hook: Sel, sel: Sel) -> Option<Id<Object>> {
        println!("{hook} {sel}");
        super.target(sel)
    }

    #[method_signature_for_selector]
    fn signature(&self, #[cmd] hook: Sel, sel: Sel) -> Option<Signature> {
        println!("{hook} {sel}");
        super.signature(sel)
    }
}

pub fn run() {
    if let Err(error) = try_msg_send![Id::<Bystander>::default(), help] {
        println!("{error}");
    }
}
