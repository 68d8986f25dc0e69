//! `cargo bench`: every workload, beside a function pointer and `dyn Trait` in the same run.
//!
//! `cargo bench -- forward` runs the rows whose names contain that word.

mod classes;
mod harness;
mod interception;
mod objects;
mod sends;

fn main() {
    let mut table = harness::Table::from_args();
    sends::rows(&mut table);
    objects::rows(&mut table);
    classes::rows(&mut table);
    interception::rows(&mut table);
}
