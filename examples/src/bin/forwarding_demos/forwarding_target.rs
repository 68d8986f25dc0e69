//! The cheap way to forward: name another object, which gets the message unchanged.

use objrt::prelude::*;

use super::helpdesk::Helpdesk;

#[objc_class]
#[derive(Default)]
struct Screen {
    helpdesk: Id<Helpdesk>,
}

#[objc_class]
impl Screen {
    #[forwarding_target_for_selector]
    fn target(&self, sel: Sel) -> Option<Id<Object>> {
        self.helpdesk.responds_to(sel).then(|| self.helpdesk.clone().upcast())
    }
}

pub fn run() {
    super::traced(|| try_msg_send![Id::<Screen>::default(), report: "blank", detail: "no light"]);
}
