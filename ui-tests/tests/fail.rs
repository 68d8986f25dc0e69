//! Programs that must not compile, and what the compiler says of each.
//!
//! `fail/` has the errors that the macros word, and `rustc/` those in the compiler's wording, which
//! are compared only on the version that recorded them. `TRYBUILD=overwrite` records both again.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const RECORDED_WITH: &str = "rustc 1.95.";

/// Ends each line of a case once for each error that belongs on it.
const MARK: &str = "//~";

fn is_recording_compiler() -> bool {
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    let version = Command::new(rustc).arg("--version").output().unwrap().stdout;
    version.starts_with(RECORDED_WITH.as_bytes())
}

#[test]
fn mistakes_get_the_recorded_errors() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("fail/*/*.rs");
    if is_recording_compiler() {
        cases.compile_fail("rustc/*/*.rs");
    }
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The line of the case that each error or warning points at.
fn reported_lines(stderr: &str) -> Vec<usize> {
    let mut lines = Vec::new();
    for report in stderr.split("\n\n") {
        let place = report.lines().find_map(|line| line.trim_start().strip_prefix("--> "));
        let line = place.and_then(|place| place.split(':').nth(1)?.parse::<usize>().ok());
        lines.push(line.unwrap_or_else(|| panic!("not on the user's tokens:\n{report}")));
    }
    lines.sort_unstable();
    lines
}

/// Recording accepts anything, so this holds the records to the aim.
#[test]
fn each_error_is_on_a_marked_line_and_there_are_no_others() {
    let files = ["fail", "rustc"].into_iter().flat_map(entries).flat_map(entries);
    for case in files.filter(|file| file.extension().is_some_and(|own| own == "rs")) {
        let source = fs::read_to_string(&case).unwrap();
        let marks = |(line, text): (usize, &str)| vec![line; text.matches(MARK).count()];
        let marked: Vec<usize> = (1..).zip(source.lines()).flat_map(marks).collect();
        let stderr = fs::read_to_string(case.with_extension("stderr")).unwrap();
        assert_eq!(reported_lines(&stderr), marked, "{}", case.display());
    }
}
