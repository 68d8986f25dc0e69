//! `cargo bench`: every workload, for objrt and for each peer that is installed, in one run.
//!
//! - `cargo bench -- forward` runs the rows whose names contain that word.
//! - `cargo bench -- --instructions` checks instruction counts, with valgrind.
//! - `OBJRT_LIBOBJC2=/prefix` names an installed libobjc2, with its static library.
//! - `OBJRT_CHART=file.svg` draws the headline ratios.

mod asynchronous;
mod borrowing;
mod by_name;
mod chart;
mod classes;
mod comparisons;
mod floors;
mod generics;
mod harness;
mod instructions;
mod interception;
mod objects;
mod peers;
mod program;
mod sends;
mod service;
mod startup;
mod threads;
mod traits;
mod wide;

use std::process::ExitCode;

fn main() -> std::io::Result<ExitCode> {
    if std::env::args().any(|arg| arg == "--instructions") {
        return Ok(instructions::check());
    }
    let mut table = harness::Table::from_args();
    sends::rows(&mut table);
    borrowing::rows(&mut table);
    generics::rows(&mut table);
    asynchronous::rows(&mut table);
    service::rows(&mut table);
    objects::rows(&mut table);
    classes::rows(&mut table);
    interception::rows(&mut table);
    traits::rows(&mut table);
    by_name::rows(&mut table);
    wide::argument_rows(&mut table);
    if table.is_counting() {
        return Ok(ExitCode::SUCCESS);
    }
    threads::rows(&mut table);
    floors::rows(&mut table);
    program::rows(&mut table);
    wide::rows(&mut table);
    startup::rows(&mut table);
    peers::rows(&mut table);

    let comparisons = comparisons::compare(&table);
    comparisons::print(&comparisons);
    if let Some(path) = std::env::var_os("OBJRT_CHART") {
        std::fs::write(path, chart::draw(&comparisons))?;
    }
    Ok(ExitCode::SUCCESS)
}
