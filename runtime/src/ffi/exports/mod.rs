//! The functions of `objrt.h` that are not sends. The header documents them, and what C must pass.
//!
//! Each can run a user's code, such as a resolver or a `#[load]`, and so may unwind.

mod classes;
mod methods;
mod objects;

use std::error::Error;
use std::ffi::{CStr, CString, c_char};

use crate::sync::Interner;

/// Reads the string that C passed as `what`.
///
/// # Safety
///
/// `text` is null, or is a C string that lasts for `'a`.
unsafe fn read<'a>(text: *const c_char, what: &str) -> Result<&'a str, Box<dyn Error>> {
    if text.is_null() {
        return Err(format!("the {what} is null").into());
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| format!("the {what} is not UTF-8").into())
}

/// A C string that lasts for ever. As C would read it, it ends at the first NUL.
fn permanent(text: &str) -> *const c_char {
    static STRINGS: Interner<CString> = Interner::new();
    let text = text.split('\0').next().unwrap_or_default();
    let make = || CString::new(text).unwrap_or_default();
    STRINGS.intern(text, |own| own.to_bytes() == text.as_bytes(), make).as_ptr()
}

fn no_extra_bytes(count: usize) -> Result<(), &'static str> {
    (count == 0).then_some(()).ok_or("`extraBytes` must be 0: objects have only Rust's fields")
}
