//! Allocation, reference counts, properties and associated values.

use std::hint::black_box;
use std::sync::Arc;

use objrt::prelude::*;
use objrt_bench_subjects::*;

use crate::harness::Table;

/// Makes and drops `value`, and passes `x` on.
#[inline(always)]
fn consume<T>(value: T, x: u64) -> u64 {
    drop(black_box(value));
    x
}

pub fn rows(table: &mut Table) {
    table.row("allocate and release, Arc", &(), |(), x| consume(Arc::new(x), x));
    table.row("allocate and release", &(), |(), x| consume(Id::new(Counter::default()), x));
    table.row("retain and release, Arc", &Arc::new(0), |this, x| consume(this.clone(), x));
    let counter = Id::new(Counter::default());
    table.row("retain and release", &counter, |this, x| consume(this.clone(), x));
    table.row("weak upgrade and release", &Id::downgrade(&counter), |this, x| {
        consume(this.upgrade(), x)
    });

    let model = Id::new(Model::default());
    table.row("read a property, u64", &*model, |this, x| x.wrapping_add(this.count()));
    table.row("read a property, Copy struct", &*model, |this, x| consume(this.origin(), x));
    table.row("read a property, Id, and release", &*model, |this, x| consume(this.owner(), x));

    static KEY: AssociatedKey<u64> = AssociatedKey::new();
    counter.set_associated(&KEY, 1);
    table.row("read an associated value", &*counter, |this, x| {
        x + this.associated(&KEY).unwrap_or(0)
    });
}
