//! Programs that must compile without a warning, in unfriendly surroundings, and then work.
//!
//! They are an ordinary test so that Clippy sees them too. `library/` has the cases that need a
//! manifest of their own.

#![forbid(unsafe_code)]
#![deny(warnings, unused, rust_2018_idioms, unused_qualifications, clippy::pedantic)]

mod declared_indirectly;
mod derives;
mod identifiers;
mod lint_levels;
mod other_crates;
mod strict_lints;
mod without_prelude;
