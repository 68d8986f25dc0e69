//! A library for C to link or open.

mod shared;

use objrt::prelude::*;
use zoo::Keeper;

/// Aborts unless the zoo works. Returns whether the linker had kept its category.
#[unsafe(no_mangle)]
pub extern "C" fn check_zoo() -> bool {
    // A class that is used by type needs no registration. This also warms its caches.
    let keeper = Id::new(Keeper::default());
    let shouts = || [keeper.shout(), msg_send![keeper, shout => String]];
    let was_linked = keeper.responds_to(sel!(whistle));
    assert_eq!(shouts(), [if was_linked { "sit" } else { "hello" }; 2]);

    for _ in 0..2 {
        zoo::register();
        assert_eq!(shouts(), ["sit"; 2]);
        shared::assert_all_found();
    }
    was_linked
}
