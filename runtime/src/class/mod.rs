//! Classes: what the macros declare, what the runtime builds from it, and how that changes.

#[forbid(unsafe_code)]
pub(crate) mod adopts;
pub(crate) mod block;
#[forbid(unsafe_code)]
pub(crate) mod builder;
#[forbid(unsafe_code)]
pub(crate) mod checks;
pub(crate) mod data;
pub(crate) mod declared;
pub(crate) mod descriptor;
#[forbid(unsafe_code)]
pub(crate) mod error;
#[forbid(unsafe_code)]
pub(crate) mod guard_bits;
#[forbid(unsafe_code)]
pub(crate) mod handle;
#[forbid(unsafe_code)]
mod hidden;
pub(crate) mod imp;
#[forbid(unsafe_code)]
mod initialize;
#[forbid(unsafe_code)]
pub(crate) mod invalidate;
pub(crate) mod linked;
#[forbid(unsafe_code)]
mod load;
#[forbid(unsafe_code)]
pub(crate) mod members;
#[forbid(unsafe_code)]
pub(crate) mod method;
#[forbid(unsafe_code)]
pub(crate) mod method_list;
#[forbid(unsafe_code)]
mod mutate;
#[forbid(unsafe_code)]
pub(crate) mod names;
#[forbid(unsafe_code)]
pub(crate) mod overrides;
pub(crate) mod protocol;
#[forbid(unsafe_code)]
pub(crate) mod realize;
#[forbid(unsafe_code)]
pub(crate) mod register;
#[forbid(unsafe_code)]
mod reparent;
#[forbid(unsafe_code)]
pub(crate) mod state;
#[forbid(unsafe_code)]
pub(crate) mod supplied;
#[forbid(unsafe_code)]
mod waiting;
