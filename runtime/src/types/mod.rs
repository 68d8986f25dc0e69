//! What a message is made of: selectors, Rust types, signatures and encodings.

pub mod encoding;

pub(crate) mod abi;
pub(crate) mod any_ref;
pub(crate) mod any_value;
pub(crate) mod convert;
pub(crate) mod facts;
pub(crate) mod mode;
pub(crate) mod name;
pub(crate) mod number;
pub(crate) mod selector;
pub(crate) mod shape;
pub(crate) mod signature;
pub(crate) mod slot;
pub(crate) mod slots;
pub(crate) mod stand_in;
mod std_facts;
pub(crate) mod ty;
