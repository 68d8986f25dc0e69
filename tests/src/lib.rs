//! Classes that the tests use from another crate, and helpers that they share.

#![forbid(unsafe_code)]

#[cfg(doctest)]
mod manual;
pub mod support;
pub mod vehicles;
