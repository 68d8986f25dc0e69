//! What a message is made of: selectors, Rust types, signatures and encodings.

pub mod encoding;

pub(crate) mod abi;
pub(crate) mod any_value;
pub(crate) mod convert;
pub(crate) mod facts;
pub(crate) mod number;
#[forbid(unsafe_code)]
pub(crate) mod selector;
#[forbid(unsafe_code)]
pub(crate) mod shape;
#[forbid(unsafe_code)]
pub(crate) mod signature;
pub(crate) mod slot;
#[forbid(unsafe_code)]
mod std_facts;
pub(crate) mod ty;
