//! Objects: their memory, their owners, and the state that can be attached to them.

pub(crate) mod allocation;
pub(crate) mod associated;
pub(crate) mod cast;
mod counts;
mod encode;
pub(crate) mod exchange;
pub(crate) mod header;
pub(crate) mod id;
pub(crate) mod leak;
pub(crate) mod prop;
pub(crate) mod traits;
pub(crate) mod value_cell;
pub(crate) mod weak;
