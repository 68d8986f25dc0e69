//! A resolver gives a whole family of selectors one implementation, which reports the call.

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Screen;

#[objc_class]
impl Screen {
    #[resolve_instance_method]
    fn resolve(cls: Class, sel: Sel) -> bool {
        // An implementation over an invocation fits any class and any arguments.
        let catch = Imp::from_invocation(|inv| {
            println!("caught {inv}");
            Ok(())
        });
        sel.name().starts_with("app_") && cls.add_method(sel, catch).is_ok()
    }
}

pub fn run() {
    let screen = Id::<Screen>::default();
    super::traced(|| try_msg_send![screen, app_report: "frozen", detail: "since noon"]);
}
