//! Asking the runtime what it has.

mod class;
