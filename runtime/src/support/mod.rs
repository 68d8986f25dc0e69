//! The compile-time half of the runtime: what the macros' expansions ask of the type system.

pub(crate) mod adopts;
pub(crate) mod checks;
pub(crate) mod classify;
pub(crate) mod construct;
pub(crate) mod declared;
pub(crate) mod futures;
pub(crate) mod derives;
pub(crate) mod listing;
pub(crate) mod lowered;
pub(crate) mod defaults;
mod macros;
pub(crate) mod method_ref;
pub(crate) mod named;
#[cfg(feature = "plugins")]
pub(crate) mod outline;
pub(crate) mod overrides;
pub(crate) mod proxied;
pub(crate) mod verdict;
