//! The message log shows the hooks that a class never wrote: they are methods of the root.

use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Statue;

#[objc_class]
impl Statue {
    #[resolve_instance_method]
    fn resolve(_: Class, _: Sel) -> bool {
        false
    }
}

pub fn run() {
    super::traced(|| try_msg_send![Id::<Statue>::default(), wave]);
}
