//! Hooks on another crate's class, whose parent forwards.

use objrt::prelude::*;
use objrt_tests::desks::{Desk, FrontDesk};

#[test]
fn hooks_and_the_other_crates_forwarding_work_together() -> Result<(), ClassError> {
    let (desk, front) = (Id::new(Desk::default()), Id::new(FrontDesk::default()));

    let greeting = Hook::after(method!(FrontDesk::greet), |_, text| text.push('!')).install()?;
    assert_eq!(front.greet("Ann"), "hello Ann!");
    assert_eq!(front.quote(2), 10);
    assert!(matches!(try_msg_send![front, fly], Err(SendError::Unrecognized { .. })));

    let bulk =
        Hook::new(method!(FrontDesk::quote), |_, (items,), next| next.call((items + 1,)) - 1);
    let bulk = bulk.install()?;
    assert_eq!((front.quote(2), msg_send![front, quote: 2_u32 => u32]), (14, 14));
    assert_eq!(desk.quote(2), 10);

    drop(greeting);
    assert_eq!((front.greet("Ann").as_str(), front.quote(2)), ("hello Ann", 14));
    drop(bulk);
    assert_eq!(front.quote(2), 10);
    Ok(())
}
