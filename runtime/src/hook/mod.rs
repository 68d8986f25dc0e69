//! Hooks: code that runs around a method, in one ordered chain that the runtime owns.

pub(crate) mod builder;
mod selection;
pub(crate) mod typed;
