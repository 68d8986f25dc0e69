//! Classes: what the macros declare, what the runtime builds from it, and how that changes.

pub(crate) mod cache;
pub(crate) mod hooks;

pub(crate) mod ancestry;
pub(crate) mod attachments;
pub(crate) mod block;
pub(crate) mod builder;
pub(crate) mod dealloc;
pub(crate) mod defaults;
pub(crate) mod encoded;
pub(crate) mod error;
pub(crate) mod handle;
mod initialize;
pub(crate) mod linked;
mod load;
pub(crate) mod members;
pub(crate) mod method;
pub(crate) mod method_list;
mod mutate;
pub(crate) mod names;
pub(crate) mod protocol;
pub(crate) mod realize;
pub(crate) mod register;
mod reparent;
#[cfg(feature = "plugins")]
pub(crate) mod replace;
pub(crate) mod saving;
pub(crate) mod search;
pub(crate) mod state;
pub(crate) mod supertraits;
pub(crate) mod supplied;
mod waiting;
