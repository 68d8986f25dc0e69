//! The first send of a process, which needs a new process each time.

use std::process::Command;

use crate::harness::Table;
use crate::peers::{build_subjects, output};

const RUNS: usize = 40;

pub fn rows(table: &mut Table) {
    for classes in [10, 1000] {
        table.measured(&format!("first send, with {classes} classes declared"), || {
            let program = format!("first_send_{classes}");
            let folder = build_subjects(&["build", "--features", "startup", "--bin", &program])?;
            let time = |_| output(&mut Command::new(folder.join(&program)));
            let times = (0..RUNS).map(time).collect::<Result<Vec<_>, _>>()?;
            let times = times.iter().map(|ns| ns.trim().parse().expect("it prints a number"));
            Ok(times.fold(f64::INFINITY, f64::min))
        });
    }
}
