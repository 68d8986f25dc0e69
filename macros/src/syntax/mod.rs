//! Reading and checking the pieces that several macros share.

pub mod attrs;
pub mod checked;
pub mod errors;
pub mod options;
pub mod selector;
pub mod text;
pub mod tokens;
pub mod types;
