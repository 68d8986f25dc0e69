//! How a message travels.
//!
//! 1. A typed call tests a guard bit and runs the declared body (`class::cache::guard_bits`).
//! 2. Otherwise a [`site`] probes the class's code cache and jumps, or passes typed hooks.
//! 3. Otherwise the arguments go into an [`invocation`] on the stack, and [`deliver`] takes it
//!    through the [`lookup`], the resolver, any hooks, and forwarding.

pub(crate) mod call_error;
mod deliver;
pub(crate) mod describe;
pub(crate) mod error;
pub(crate) mod failure;
pub(crate) mod forward;
pub(crate) mod invocation;
pub(crate) mod log;
pub(crate) mod lookup;
mod miss;
pub(crate) mod query;
mod raise;
pub(crate) mod receiver;
pub(crate) mod rescue;
mod resolve;
pub(crate) mod site;
pub(crate) mod suggest;
