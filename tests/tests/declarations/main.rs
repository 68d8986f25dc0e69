//! Declarations among the rest of Rust: other crates, other macros, futures and destructors.

#![forbid(unsafe_code)]

mod default_bodies;
mod drop_order;
mod foreign_hooks;
mod foreign_protocols;
mod futures;
mod hygiene;
mod inheritance;
mod other_attributes;
mod setting_up;
mod supertraits;
