//! An order service. [`checkout`] and [`backends`] are plain Rust, written against the traits in
//! [`ports`]. All that [`aspects`] adds to them comes from outside.

#![forbid(unsafe_code)]

pub mod aspects;
pub mod backends;
pub mod checkout;
pub mod ports;
