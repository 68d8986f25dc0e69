//! Objective-C's object model and message dispatch, in safe Rust.
