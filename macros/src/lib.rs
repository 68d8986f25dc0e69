//! The procedural macros of objrt.
