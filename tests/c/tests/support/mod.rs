//! What the Rust halves of the tests share.

use std::ffi::{CStr, c_char, c_int};

use objrt::prelude::*;

/// Makes a test of each of these C functions.
macro_rules! c_tests {
    ($($name:ident,)*) => {$(
        #[test]
        fn $name() {
            #[link(name = "c_halves", kind = "static")]
            unsafe extern "C-unwind" {
                safe fn $name();
            }
            $name();
        }
    )*};
}
pub(crate) use c_tests;

/// Declares C functions that are safe to call with objects that have the methods they send.
macro_rules! c_functions {
    ($(fn $name:ident($($params:tt)*) $(-> $result:ty)?;)*) => {
        #[allow(improper_ctypes, reason = "C sees these as opaque pointers")]
        #[link(name = "c_halves", kind = "static")]
        unsafe extern "C-unwind" {
            $(safe fn $name($($params)*) $(-> $result)?;)*
        }
    };
}
pub(crate) use c_functions;

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn check_failed(file: *const c_char, line: c_int, what: *const c_char) {
    // SAFETY: the `CHECK` macro passes strings.
    let (file, what) = unsafe { (CStr::from_ptr(file), CStr::from_ptr(what)) };
    panic!("{}:{line}: {}", file.to_string_lossy(), what.to_string_lossy());
}

/// An instance of a new class, whose caches are therefore cold.
pub fn fresh(name: &str, superclass: Class) -> Id<Object> {
    ClassBuilder::new(name, superclass).register().unwrap().instantiate(vec![]).unwrap()
}
