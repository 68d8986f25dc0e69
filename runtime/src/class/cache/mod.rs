//! What a class remembers so that sends need no lock, and how it is made to forget.

pub(crate) mod forwarders;
pub(crate) mod guard_bits;
pub(crate) mod invalidate;
pub(crate) mod route;
