//! Where C sends a message: `objrt_msgSend` and its kin, and the lookup that every target has.
//!
//! The assembly is a reader of `sync::Table`, and follows that module's protocol: the mask, then
//! the buckets, then a key, then its value, each with acquire. It leaves every argument register
//! and the stack as they were, so whatever it jumps to sees the caller's own call.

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

use std::ptr;

use super::lookup;
use super::ownership::{self, RawId};
use crate::Sel;
use crate::class::data::ClassData;
use crate::sync::Word;

/// `struct objrt_super`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Super {
    receiver: RawId,
    class: *const ClassData,
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objrt_msg_lookup(receiver: RawId, selector: Option<Sel>) -> *const () {
    // SAFETY: C passes nil or a live object, which is an instance of its own class.
    unsafe {
        let class = ownership::borrow(receiver).map_or(ptr::null(), |object| object.isa());
        objrt_msg_lookup_super(Some(&Super { receiver, class }), selector)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn objrt_msg_lookup_super(
    to: Option<&Super>,
    selector: Option<Sel>,
) -> *const () {
    let code = to.and_then(|&Super { receiver, class }| {
        // SAFETY: C passes null, or a live object and a class that it is a kind of.
        unsafe {
            let cached = || receiver.and(class.as_ref())?.code.get(lookup::key(selector?));
            let cached = cached().map(|code| code.into_raw().as_ptr().cast_const());
            cached.or_else(|| Some(lookup::miss(receiver, selector, class)))
        }
    });
    code.filter(|code| !code.is_null()).unwrap_or(native::return_zero as *const ())
}
