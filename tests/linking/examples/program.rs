//! A program that names nothing of the zoo but its crate.

#![forbid(unsafe_code)]

mod shared;

use zoo as _;

fn main() {
    shared::assert_all_found();
}
