//! Behaviour tests of the runtime, through its public API.

mod encodings;
