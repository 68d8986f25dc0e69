//! A whole program on `dyn Trait` and on objrt.

use objrt_bench_subjects::widgets::{on_classes, on_traits};

use crate::harness::Table;

pub fn rows(table: &mut Table) {
    let (traits, classes) = (on_traits::tree(), on_classes::tree());
    assert_eq!(traits.size(1200), classes.size(1200));
    let width = |x: u64| 1200 + (x % 2) as u32;
    table.row("layout pass, dyn Trait", &traits, |root, x| root.size(width(x)).height.into());
    table.row("layout pass", &*classes, |root, x| root.size(width(x)).height.into());
}
