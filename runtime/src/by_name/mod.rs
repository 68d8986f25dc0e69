//! Calls whose selector and arguments arrive as data.
//!
//! Text from outside is only ever looked up, never interned, so unknown names cost no memory.

pub(crate) mod boxed;
pub(crate) mod bridge;
pub(crate) mod convert;
#[cfg(feature = "serde")]
mod deserialize;
mod dynamic;
mod instantiate;
mod invocation;
#[cfg(feature = "serde")]
pub(crate) mod json;
pub(crate) mod keys;
#[cfg(not(feature = "serde"))]
pub(crate) mod no_json;
mod perform;
mod plan;
#[cfg(feature = "serde")]
mod serialize;
pub(crate) mod stored;
pub(crate) mod unpack;
pub(crate) mod value;

use crate::raw::UNPLACED;
use crate::{Class, Object, SendError};

/// The class in which to look a name up. An unplaced receiver is an error, though not
/// `SendError::Unplaced`, which needs a selector.
#[inline]
fn class_of(receiver: &Object) -> Result<Class, SendError> {
    match receiver.is_placed() {
        true => Ok(receiver.isa().visible()),
        false => Err(SendError::other(format!("a call by name was made on {UNPLACED}"))),
    }
}
