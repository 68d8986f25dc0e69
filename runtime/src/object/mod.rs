//! Objects: their memory, their owners, and the state that can be attached to them.

pub(crate) mod associated;
pub(crate) mod counts;
mod encode;
pub(crate) mod exchange;
pub(crate) mod leak;
pub(crate) mod prop;
