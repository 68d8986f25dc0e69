//! How much a call by name or a saved object may bring from outside. Anything larger is refused.

use crate::CallError;

/// The longest method name, key or argument name, in bytes.
pub const MAX_NAME_LEN: usize = 1024;

/// The longest key path, in bytes.
pub const MAX_PATH_LEN: usize = 16 * 1024;

/// The most keys in a key path.
pub const MAX_PATH_KEYS: usize = 256;

/// The deepest nesting of arrays and objects in one JSON argument, or of sequences and maps in a
/// `Value` that serde reads.
pub const MAX_JSON_DEPTH: usize = 128;

/// The most objects, one inside another, that can be saved or read back.
pub const MAX_OBJECT_DEPTH: usize = 128;

/// How many times over a JSON argument may be read, to learn the types of the numbers that serde
/// buffers. An argument of under 4,096 values has the allowance of one that size.
pub const MAX_JSON_REREADS: usize = 512;

#[inline]
pub(crate) fn check_name(name: &str) -> Result<(), CallError> {
    match name.len() <= MAX_NAME_LEN {
        true => Ok(()),
        false => Err(CallError::TooLarge { what: "bytes in a name", limit: MAX_NAME_LEN }),
    }
}
