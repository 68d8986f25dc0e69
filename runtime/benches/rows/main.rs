//! `cargo bench`: every workload, for objrt and for each peer that is installed, in one run.
//!
//! - `cargo bench -- forward` runs the rows whose names contain that word.
//! - `OBJRT_LIBOBJC2=/prefix` names an installed libobjc2, with its static library.
//! - `OBJRT_CHART=file.svg` draws the headline ratios.

mod chart;
mod classes;
mod harness;
mod interception;
mod objects;
mod peers;
mod sends;
mod targets;

fn main() -> std::io::Result<()> {
    let mut table = harness::Table::from_args();
    sends::rows(&mut table);
    objects::rows(&mut table);
    classes::rows(&mut table);
    interception::rows(&mut table);
    peers::rows(&mut table);

    let verdicts = targets::judge(&table);
    targets::print(&verdicts);
    match std::env::var_os("OBJRT_CHART") {
        Some(path) => std::fs::write(path, chart::draw(&verdicts)),
        None => Ok(()),
    }
}
