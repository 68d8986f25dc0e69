//! The manual's first page, whose blocks add up to one program and so cannot be doctests.

fn sorted_lines(source: &str) -> Vec<&str> {
    let mut lines: Vec<_> = source.lines().map(str::trim).collect();
    lines.retain(|line| !line.is_empty() && !line.starts_with("//!"));
    lines.sort_unstable();
    lines
}

#[test]
fn the_page_shows_a_program_that_runs() {
    let blocks = include_str!("../../../docs/getting-started.md").split("```rust").skip(1);
    let shown: String = blocks.map(|block| block.split_once("```").unwrap().0).collect();
    let program = include_str!("../../src/bin/getting_started.rs");
    assert_eq!(sorted_lines(&shown), sorted_lines(program));
    assert!(crate::output(env!("CARGO_BIN_EXE_getting_started"), &[]).is_empty());
}
