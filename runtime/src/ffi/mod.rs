//! The C interface, which `include/objrt.h` declares.
//!
//! | Word | Meaning |
//! |---|---|
//! | [`crossing`] | a Rust type, paired with the C type that stands for it |
//! | [`prototype`] | a signature as C sees it: a crossing for each argument and for the result |
//! | [`thunk`] | a C function that is compiled beside a Rust method, and calls or sends it |
//! | [`stub`] | a C function that libffi makes at run time, which builds an invocation |
//! | [`foreign`] function | a method that is written in C |
//!
//! **From C to Rust.** An [`entry`] point probes the class's code cache and jumps. On a miss,
//! [`lookup`] picks the method's thunk, or its foreign function if nothing hooks that. Every
//! other send goes to a stub, and on as an ordinary invocation ([`inbound`]). Where nothing
//! declares the message's types, [`forward`] first searches for them.
//!
//! **From Rust to C.** A foreign function is called with an invocation's arguments, once their
//! types have been checked against the function's encoding.
//!
//! In both directions arguments are borrowed, and an object result is owned by the caller. Values
//! cross in [`convert`] where the compiler knows their types, and in [`transfer`] where it does
//! not.
//!
//! Each lock here is a leaf: nothing else is locked while one is held.

mod c_type;
mod convert;
mod crossing;
mod entry;
mod exports;
mod failure;
mod foreign;
mod forward;
mod inbound;
mod lookup;
mod ownership;
mod plain;
mod prototype;
mod stub;
pub(crate) mod thunk;
mod transfer;
