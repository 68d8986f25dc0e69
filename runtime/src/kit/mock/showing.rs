//! Turning values into text for a mock's account, without that counting as a call.
//!
//! No object is sent `description`. A hand-written `Debug` may still send other messages, so every
//! mock ignores what it gets from this thread meanwhile.

use std::fmt::{Debug, Write};

use crate::sync::{Entering, ThreadStack};
use crate::{Invocation, Object, Undescribed};

thread_local! {
    static SHOWING: ThreadStack<()> = const { ThreadStack::new() };
}

pub(super) fn show(value: &dyn Debug) -> String {
    SHOWING.enter((), || format!("{:?}", Undescribed(value)))
}

/// Writes the arguments, with commas between. One whose `Debug` fails is left cut short.
pub(super) fn write_args(invocation: &Invocation, text: &mut impl Write) {
    SHOWING.enter((), || {
        for (index, param) in invocation.arg_types().enumerate() {
            _ = text.write_str(if index == 0 { "" } else { ", " });
            let is_object = param.ty().as_object().is_some() || param.ty().is_borrowing();
            _ = match is_object.then(|| invocation.arg::<Object>(index)) {
                Some(Ok(object)) => write!(text, "{:?}", Undescribed(object)),
                _ => write!(text, "{:?}", Undescribed(&invocation.debug_arg(index))),
            };
        }
    });
}

/// Whether a mock is itself the cause of the messages that this thread is sending.
pub(super) fn is_showing() -> bool {
    SHOWING.contains(&())
}
