//! Classes that the compile-time cases use from another crate.
