//! Calls whose selector and arguments arrive as data.
//!
//! Text from outside is only ever looked up, never interned, so unknown names cost no memory.

pub(crate) mod boxed;
mod direct;
#[forbid(unsafe_code)]
pub(crate) mod error;
#[forbid(unsafe_code)]
mod instantiate;
#[forbid(unsafe_code)]
mod invocation;
#[cfg(feature = "serde")]
#[forbid(unsafe_code)]
pub(crate) mod json;
#[forbid(unsafe_code)]
mod keys;
#[forbid(unsafe_code)]
pub mod limits;
#[cfg(not(feature = "serde"))]
#[forbid(unsafe_code)]
mod no_json;
#[forbid(unsafe_code)]
mod perform;
#[forbid(unsafe_code)]
pub(crate) mod stored;
pub(crate) mod value;

use crate::object::traits::UNPLACED;
use crate::{Class, Object, SendError};

/// The class in which to look a name up. No selector is known yet for `SendError::Unplaced`.
#[inline]
fn class_of(receiver: &Object) -> Result<Class, SendError> {
    match receiver.is_placed() {
        true => Ok(receiver.isa().visible()),
        false => Err(SendError::other(format!("a call by name was made on {UNPLACED}"))),
    }
}
