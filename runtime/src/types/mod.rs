//! What a message is made of: selectors, Rust types, signatures and encodings.

pub mod encoding;

#[cfg(feature = "serde")]
pub(crate) mod data;
pub mod limits;
pub(crate) mod mismatch;
pub(crate) mod name;
pub(crate) mod number;
pub(crate) mod selector;
pub(crate) mod signature;
pub(crate) mod stand_in;
pub(crate) mod sort;
pub(crate) mod std_facts;
mod ty;
