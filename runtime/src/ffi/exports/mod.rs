//! The functions of `objrt.h` that are not about sends or errors. The header documents them, and
//! what C must pass.
//!
//! Those that can run a user's code, such as a resolver or a `#[load]`, may unwind.

#![allow(unsafe_code)]

mod classes;
mod log;
mod methods;
mod objects;
mod text;

fn no_extra_bytes(count: usize) -> Result<(), &'static str> {
    (count == 0).then_some(()).ok_or("`extraBytes` must be 0: objects have only Rust's fields")
}
