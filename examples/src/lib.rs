//! Code that the examples use from another crate.

#![forbid(unsafe_code)]

pub mod bank;
