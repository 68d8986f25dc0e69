//! Hooks, and what is built on them.

use std::sync::mpsc;

use objrt::prelude::*;
use objrt_bench_subjects::*;

use crate::harness::Table;

pub fn rows(table: &mut Table) {
    let counter = Id::new(Counter::default());
    let typed = || Hook::new(method!(Counter::step), |_, args, next| next.call(args));
    let untyped = || Hook::selector(Counter::class(), sel!(step:), Invocation::proceed);
    for (name, hook) in [
        ("one hook, on the class", typed()),
        ("one hook, on the instance", typed().on(&counter)),
        ("one untyped hook", untyped()),
    ] {
        let _token = hook.install().expect("the hook fits");
        table.row(name, &*counter, |this, x| this.step(x));
    }

    let (keep, kept) = mpsc::channel();
    let record = move |invocation: &mut Invocation| {
        keep.send(invocation.to_stored()?).map_err(SendError::other)?;
        invocation.proceed()
    };
    let hook = Hook::selector(Counter::class(), sel!(step:), record).once();
    hook.install().expect("the hook fits").keep();
    counter.step(1);
    let stored = kept.recv().expect("the hook ran");
    table.row("replay a stored invocation", &stored, |stored, x| {
        x + u64::from(stored.replay().is_ok())
    });
}
