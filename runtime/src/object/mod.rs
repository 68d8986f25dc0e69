//! Objects: their memory, their owners, and the state that can be attached to them.

pub(crate) mod allocation;
pub(crate) mod associated;
pub(crate) mod cast;
#[forbid(unsafe_code)]
mod counts;
mod encode;
pub(crate) mod header;
pub(crate) mod id;
#[forbid(unsafe_code)]
pub(crate) mod leak;
#[forbid(unsafe_code)]
pub(crate) mod prop;
pub(crate) mod root;
pub(crate) mod traits;
mod value_cell;
pub(crate) mod weak;
