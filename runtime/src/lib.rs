//! Objective-C's object model and message dispatch, in safe Rust.

mod types {
    pub mod encoding;
}

pub use encoding::Encode;
pub use types::encoding;
