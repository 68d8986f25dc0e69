//! How much a call by name accepts from outside. Anything larger is refused before any lookup.

use crate::CallError;

/// The longest method name, key or argument name, in bytes.
pub const MAX_NAME_LEN: usize = 1024;

/// The longest key path, in bytes.
pub const MAX_PATH_LEN: usize = 16 * 1024;

/// The most keys in a key path.
pub const MAX_PATH_KEYS: usize = 256;

/// The deepest nesting of arrays and objects in one JSON argument.
pub const MAX_JSON_DEPTH: usize = 128;

/// How many times over a JSON argument may be read, to learn the types of the numbers that serde
/// buffers. An argument of under 4,096 values has the allowance of one that size.
pub const MAX_JSON_REREADS: usize = 512;

#[inline]
pub(super) fn check_name(name: &str) -> Result<(), CallError> {
    match name.len() <= MAX_NAME_LEN {
        true => Ok(()),
        false => Err(CallError::TooLarge { what: "bytes in a name", limit: MAX_NAME_LEN }),
    }
}
