//! Calls by name: values, `perform`, keys, JSON and `async` methods.

#![forbid(unsafe_code)]

mod async_methods;
mod boxed_values;
mod guards;
mod invocation_values;
mod json;
mod json_numbers;
mod json_privacy;
mod keys;
mod perform;
mod values;

use std::fmt::{Debug, Display};

/// The text of the error that `outcome` must be.
#[track_caller]
fn refusal<T: Debug, E: Display>(outcome: Result<T, E>) -> String {
    match outcome {
        Ok(value) => panic!("expected an error, and got {value:?}"),
        Err(error) => error.to_string(),
    }
}
