//! A forwarder replaces every text argument before it passes the message on.

use objrt::prelude::*;

use super::helpdesk::Helpdesk;

#[objc_class]
#[derive(Default)]
struct Alarm;

#[objc_class]
impl Alarm {
    /// Any signature lets the message through. The arguments keep the types that they were sent as.
    #[method_signature_for_selector]
    fn signature(&self, _: Sel) -> Option<Signature> {
        Signature::parse("v@:@@").ok()
    }

    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
        for index in 0..inv.arg_count() {
            if let Ok(text) = inv.arg::<str>(index) {
                inv.set_arg(index, text.to_uppercase())?;
            }
        }
        inv.invoke_with_target(&Id::<Helpdesk>::default())
    }
}

pub fn run() {
    super::traced(|| try_msg_send![Id::<Alarm>::default(), report: "smoke", detail: "kitchen"]);
}
