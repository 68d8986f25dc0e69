//! Classes that the tests use from another crate, and helpers that they share.

#![forbid(unsafe_code)]

#[cfg(doctest)]
mod manual;
pub mod desks;
pub mod pages;
pub mod repos;
#[cfg(feature = "serde")]
pub mod scenes;
pub mod shapes;
pub mod stacks;
#[cfg(feature = "serde")]
pub mod stores;
pub mod support;
pub mod tables;
pub mod vehicles;
