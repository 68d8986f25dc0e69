//! The C interface, which `include/objrt.h` declares.
//!
//! **From C to Rust.** An [`entry`] point probes the class's code cache under the selector's C key
//! and jumps. On a miss, [`lookup`] picks what to jump to: a method's compiled [`thunk`], a
//! function that C supplied, or a [`stub`] that turns the call into an invocation ([`inbound`]).
//! Where nothing declares the message's types, [`forward`] searches for them.
//!
//! **From Rust to C.** A [`foreign`] function takes an invocation, once its types have been
//! checked against the function's encoding.
//!
//! In both directions a [`prototype`] lists a [`crossing`] for each value, arguments are borrowed,
//! and an object result is owned by the caller.
//!
//! Each lock here is a leaf: nothing else is locked while one is held.

#![allow(unsafe_code)]

mod c_type;
mod crossing;
mod entry;
mod exports;
mod failure;
pub(crate) mod foreign;
mod forward;
mod inbound;
mod lookup;
mod ownership;
pub(crate) mod plain;
mod prototype;
mod stub;
pub(crate) mod thunk;
