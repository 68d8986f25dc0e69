//! Reading, checking and writing the pieces that several macros share.

pub mod attrs;
pub mod compiler;
pub mod errors;
pub mod generics;
pub mod lifetimes;
pub mod options;
pub mod repr;
pub mod selector;
pub mod text;
pub mod tokens;
pub mod types;
