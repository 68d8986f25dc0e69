//! Turning values into text for a mock's account, without that counting as a call.
//!
//! No object is sent `description`. A hand-written `Debug` may still send other messages, so every
//! mock ignores what it gets from this thread meanwhile.

use std::fmt::Debug;

use crate::sync::{Entering, ThreadStack};
use crate::{Invocation, Object, Undescribed};

thread_local! {
    static SHOWING: ThreadStack<()> = const { ThreadStack::new() };
}

pub(super) fn show(value: &dyn Debug) -> String {
    SHOWING.enter((), || format!("{:?}", Undescribed(value)))
}

pub(super) fn show_arg(invocation: &Invocation, index: usize) -> String {
    match invocation.arg::<Object>(index) {
        Ok(object) => show(object),
        Err(_) => show(&invocation.debug_arg(index)),
    }
}

/// Whether a mock is itself the cause of the messages that this thread is sending.
pub(super) fn is_showing() -> bool {
    SHOWING.contains(&())
}
