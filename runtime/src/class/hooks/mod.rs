//! How classes keep the hooks that `intercept` installs.

pub(crate) mod chain;
mod hidden;
mod pattern;
pub(crate) mod pointcut;
