//! Hooks: code that runs around a method, in one ordered chain that the runtime owns.

pub(crate) mod hook;
mod selection;
pub(crate) mod typed;
