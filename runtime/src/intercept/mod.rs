//! Hooks: code that runs around a method, in one ordered chain that the runtime owns.

pub(crate) mod hook;
pub(crate) mod installed;
mod pattern;
pub(crate) mod pointcut;
pub(crate) mod scope;
pub(crate) mod typed;
