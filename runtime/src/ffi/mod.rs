//! The C interface, which `include/objrt.h` declares.
//!
//! **From C to Rust.** An [`entry`] point probes the class's code cache under the selector's C key
//! and jumps. On a miss, [`lookup`] picks the first of these that there is:
//!
//! 1. the method itself: a function that C supplied, or the [`thunk`] that is compiled beside it;
//! 2. the relay of its signature, a thunk that sends the message as Rust would;
//! 3. a [`stub`] from libffi, which turns the call into an invocation ([`inbound`]).
//!
//! Where nothing declares the message's types, [`forward`] searches for them.
//!
//! **From Rust to C.** A [`foreign`] function takes an invocation, once its types have been
//! checked against the function's encoding.
//!
//! In both directions a [`prototype`] lists a [`crossing`] for each value, arguments are borrowed,
//! and an object result is owned by the caller. Values cross in [`convert`] where the compiler
//! knows their types, and in [`transfer`] where it does not.
//!
//! Each lock here is a leaf: nothing else is locked while one is held.

// What types, lookups and errors mean.
mod c_type;
mod checks;
mod crossing;
mod failure;
mod forward;
pub(crate) mod lookup;
mod plain;
mod prototype;
mod stub;

// What touches C's memory and calls.
mod convert;
mod entry;
mod exports;
pub(crate) mod foreign;
mod inbound;
mod interface;
mod ownership;
pub(crate) mod thunk;
mod transfer;
