//! The full way to forward: supply a signature, then receive the message as an invocation.

use objrt::prelude::*;

use super::helpdesk::Helpdesk;

#[objc_class]
#[derive(Default)]
struct Printer;

#[objc_class]
impl Printer {
    #[method_signature_for_selector]
    fn signature(&self, sel: Sel) -> Option<Signature> {
        Helpdesk::signature_of(sel)
    }

    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
        inv.invoke_with_target(&Id::<Helpdesk>::default())
    }
}

pub fn run() {
    super::traced(|| try_msg_send![Id::<Printer>::default(), report: "jammed", detail: "tray 2"]);
}
