//! Where C sends a message: `objrt_msgSend` and its kin, and the lookup that every target has.
//!
//! The assembly is a reader of `sync::Table`, and follows that module's protocol: the mask, then
//! the buckets, then a key, then its value, each with acquire. It leaves every argument register
//! and the stack as they were, so whatever it jumps to sees the caller's own call.
//!
//! Nothing may come between an entry point's symbol and its `.cfi_startproc`, because a Mach-O
//! linker pairs the two by address. So `.p2align` comes last, where it still aligns the section
//! that ELF gives each function.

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

    pub(super) fn after_failure(_: Option<crate::Sel>) -> *const () {
        return_zero as _
    }
}

use std::ptr::NonNull;

use super::failure::EarlyFailure;
use super::lookup::{self, Via};
use super::stub::{self, Action};
use super::{failure, inbound};
use crate::raw::ClassData;
use crate::sync::Word;
use crate::{Object, Sel};

/// `struct objrt_super`. C vouches that the receiver is a kind of the class.
#[repr(C)]
struct Super<'a> {
    receiver: Option<&'a Object>,
    class: Option<&'static ClassData>,
}

/// Finds what an entry point jumps to when the code cache has nothing. Null means that the message
/// has failed or is to nil, and that the type of its result is unknown.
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
            Err(EarlyFailure { error, zero }) => {
                inbound::fail_early(receiver, selector, error);
                return stub::code(zero?, Action::Zero).ok().map(Word::into_raw);
            }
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
    match (code, receiver) {
        (Some(code), _) => code.as_ptr(),
        (None, Some(_)) => native::after_failure(selector),
        (None, None) => native::return_zero as _,
    }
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
    match to {
        Some(to) => look_up(to.receiver, selector, to.class, Via::Super),
        // The call that follows may have any receiver.
        None => native::after_failure(selector),
    }
}
