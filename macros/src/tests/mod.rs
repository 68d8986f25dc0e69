//! The macros as plain functions. What their output does is tested through the runtime.

mod half_typed;
mod snapshot;
