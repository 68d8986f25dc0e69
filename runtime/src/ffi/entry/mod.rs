//! Where C sends a message: `objrt_msgSend` and its kin, and the lookup that every target has.
//!
//! The assembly is a reader of `sync::Table`, and follows that module's protocol: the mask, then
//! the buckets, then a key, then its value, each with acquire. It leaves every argument register
//! and the stack as they were, so whatever it jumps to sees the caller's own call.

#![allow(unsafe_code)]

#[cfg(all(target_arch = "aarch64", target_pointer_width = "64", unix))]
#[path = "aarch64.rs"]
mod native;
#[cfg(all(target_arch = "x86_64", target_pointer_width = "64", unix, not(target_os = "cygwin")))]
#[path = "x86_64.rs"]
mod native;
#[cfg(not(all(
    any(target_arch = "aarch64", target_arch = "x86_64"),
    target_pointer_width = "64",
    unix,
    not(target_os = "cygwin"),
)))]
mod native {
    pub(super) extern "C" fn return_zero() -> usize {
        0
    }
}

use std::ptr::NonNull;

use super::lookup::{self, Via};
use super::{failure, inbound};
use crate::class::data::ClassData;
use crate::sync::Word;
use crate::{Object, Sel};

/// `struct objrt_super`. C vouches that the receiver is a kind of the class.
#[repr(C)]
struct Super<'a> {
    receiver: Option<&'a Object>,
    class: Option<&'static ClassData>,
}

/// The entry points' way out. Null means that the message is over, and its result is zero.
extern "C-unwind" fn miss(
    receiver: Option<&Object>,
    selector: Option<Sel>,
    class: Option<&'static ClassData>,
    via: Via,
) -> Option<NonNull<()>> {
    let receiver = receiver?;
    match (selector, class) {
        (Some(selector), Some(class)) => match lookup::find(receiver, selector, class, via) {
            Ok(code) => return Some(code.into_raw()),
            Err(error) => inbound::fail_unread(receiver, selector, error),
        },
        (None, _) => failure::report(failure::NULL_SELECTOR),
        (_, None) => failure::report("C sent a message to a null `super`"),
    }
    None
}

#[inline(always)]
fn look_up(
    receiver: Option<&Object>,
    selector: Option<Sel>,
    class: Option<&'static ClassData>,
    via: Via,
) -> *const () {
    let cached = || receiver.and(class)?.code.get(via.key(selector?));
    let code = cached().map(Word::into_raw).or_else(|| miss(receiver, selector, class, via));
    code.map_or(native::return_zero as *const (), |code| code.as_ptr())
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_msg_lookup(
    receiver: Option<&Object>,
    selector: Option<Sel>,
) -> *const () {
    look_up(receiver, selector, receiver.map(Object::isa), Via::Receiver)
}

#[unsafe(no_mangle)]
extern "C-unwind" fn objrt_msg_lookup_super(
    to: Option<&Super>,
    selector: Option<Sel>,
) -> *const () {
    let (receiver, class) = to.map_or((None, None), |to| (to.receiver, to.class));
    look_up(receiver, selector, class, Via::Super)
}
