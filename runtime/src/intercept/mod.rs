//! Hooks: code that runs around a method, in one ordered chain that the runtime owns.

#[forbid(unsafe_code)]
pub(crate) mod hook;
#[forbid(unsafe_code)]
pub(crate) mod installed;
#[forbid(unsafe_code)]
mod pattern;
#[forbid(unsafe_code)]
pub(crate) mod pointcut;
#[forbid(unsafe_code)]
pub(crate) mod scope;
pub(crate) mod typed;
