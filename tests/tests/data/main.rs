//! Objects as data: derives, saved trees, structured values, bridges, and the options of exports.

#![forbid(unsafe_code)]

mod bridges;
mod derives;
mod exports;
mod stored;
mod trees;
mod values;

use std::fmt::Display;

/// The text of the error that `outcome` must be.
#[track_caller]
fn refusal<T, E: Display>(outcome: Result<T, E>) -> String {
    outcome.err().expect("an error").to_string()
}
