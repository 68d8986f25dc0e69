//! Hooks: code that runs around a method, in one ordered chain that the runtime owns.

pub(crate) mod hook;
pub(crate) mod installed;
pub(crate) mod scope;
mod selection;
pub(crate) mod typed;
