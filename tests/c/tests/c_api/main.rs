//! The C interface. Each topic has a half in `c/`, where a failed check panics.

mod conventions;
mod dealloc;
mod entries;
mod methods;
mod runtime;
mod sends;
#[path = "../support/mod.rs"]
mod support;

use objrt::prelude::*;

use crate::support::{c_functions, c_tests, fresh};

c_functions! {
    fn send_number(receiver: &Object, selector: Sel) -> i64;
}
