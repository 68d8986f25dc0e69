//! A program that opens `embedded` with `dlopen`, and finds that each has a runtime of its own.

use std::ffi::{CString, c_char, c_int, c_void};

use objrt::prelude::*;

const RTLD_NOW: c_int = 2;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<extern "C" fn() -> bool>;
}

fn main() {
    let path = CString::new(std::env::args().nth(1).expect("the plugin's path")).unwrap();
    let before = Class::all();
    // SAFETY: both strings are terminated, and `check_zoo` has the type that `dlsym` is given.
    let check_zoo = unsafe {
        let plugin = dlopen(path.as_ptr(), RTLD_NOW);
        assert!(!plugin.is_null(), "cannot open the plugin");
        dlsym(plugin, c"check_zoo".as_ptr()).expect("the plugin exports it")
    };
    assert!(check_zoo());
    assert_eq!(Class::all(), before);
    assert!(Class::named("Otter").is_err());
}
