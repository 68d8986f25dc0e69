//! Examples that are too many for a binary each, and code that others use from another crate.

#![forbid(unsafe_code)]

pub mod bank;
pub mod forwarding_demos;
