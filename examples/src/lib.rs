//! Examples that are too many for a binary each.

#![forbid(unsafe_code)]

pub mod forwarding_demos;
