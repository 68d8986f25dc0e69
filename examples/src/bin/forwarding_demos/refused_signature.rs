//! A signature hook that returns `None` ends forwarding before any invocation is handed over.

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Scanner;

#[objc_class]
impl Scanner {
    #[method_signature_for_selector]
    fn signature(&self, _: Sel) -> Option<Signature> {
        None
    }

    #[forward_invocation]
    fn forward(&self, _: &mut Invocation) -> Result<(), SendError> {
        unreachable!("there is never a signature")
    }

    #[does_not_recognize_selector]
    fn give_up(&self, sel: Sel) {
        println!("giving up on {sel}");
    }
}

pub fn run() {
    super::traced(|| try_msg_send![Id::<Scanner>::default(), report: "streaks", detail: "left"]);
}
