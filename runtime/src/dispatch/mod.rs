//! How a message travels.
//!
//! 1. A typed call tests a guard bit and runs the declared body (`class::guard_bits`).
//! 2. Otherwise a [`site`] probes the class's code cache and jumps.
//! 3. Otherwise the arguments go into an [`invocation`] on the stack, and [`deliver`] takes it
//!    through the [`lookup`], the resolver, any hooks, and forwarding.

#[forbid(unsafe_code)]
pub(crate) mod chain;
#[forbid(unsafe_code)]
pub(crate) mod classify;
#[forbid(unsafe_code)]
mod deliver;
#[forbid(unsafe_code)]
pub(crate) mod error;
#[forbid(unsafe_code)]
pub(crate) mod forward;
#[forbid(unsafe_code)]
pub(crate) mod forwarders;
pub(crate) mod invocation;
pub(crate) mod key;
#[forbid(unsafe_code)]
pub(crate) mod log;
#[forbid(unsafe_code)]
pub(crate) mod lookup;
pub(crate) mod method_ref;
mod miss;
pub(crate) mod passage;
#[forbid(unsafe_code)]
pub(crate) mod receiver;
#[forbid(unsafe_code)]
pub(crate) mod rescue;
#[forbid(unsafe_code)]
mod resolve;
#[forbid(unsafe_code)]
pub(crate) mod route;
pub(crate) mod site;
#[forbid(unsafe_code)]
pub(crate) mod suggest;
pub(crate) mod supers;
#[forbid(unsafe_code)]
mod triage;
