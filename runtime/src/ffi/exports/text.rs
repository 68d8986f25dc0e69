//! Strings from C, and for it.

use std::ffi::{CStr, CString, c_char};

use crate::ffi::failure::Fallible;
use crate::sync::Interner;

/// Null, or a string that C lends for the call. Only C can make one.
#[repr(transparent)]
pub(super) struct Text(*const c_char);

impl Text {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// The string, unless it is null or not UTF-8. `what` is its name in the error.
    #[inline]
    pub fn read(&self, what: &str) -> Fallible<&str> {
        if self.is_null() {
            return Err(format!("the {what} is null").into());
        }
        // SAFETY: a `Text` that is not null is a C string, lent for the call.
        let text = unsafe { CStr::from_ptr(self.0) };
        // For a short name, testing for ASCII is much quicker than validating UTF-8.
        if text.to_bytes().is_ascii() {
            // SAFETY: ASCII is UTF-8.
            return Ok(unsafe { str::from_utf8_unchecked(text.to_bytes()) });
        }
        text.to_str().map_err(|_| format!("the {what} is not UTF-8").into())
    }
}

/// A C string that lasts for ever. As C would read it, it ends at the first NUL.
pub(super) fn permanent(text: &str) -> *const c_char {
    static STRINGS: Interner<(String, CString)> = Interner::new();
    let for_c = || CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default();
    STRINGS.intern(text, |own| own.0 == text, || (text.to_owned(), for_c())).1.as_ptr()
}
