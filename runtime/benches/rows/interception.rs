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

    let twenty = Token::all((0..20).map(|_| typed().install().expect("the hook fits")));
    table.row("twenty hooks", &*counter, |this, x| this.step(x));
    drop(twenty);

    let guard = CrashGuard::new().with_defaults().on_report(|_| {}).install();
    table.row("guarded unknown selector", &*counter, |this, x| {
        x + msg_send![this, unknown: x => u64]
    });
    drop(guard);

    let model = Id::new(Model::default());
    let _observer = property!(Model::count).observe(&model, |_, _, _| {});
    table.row("set an observed property", &*model, |this, x| {
        this.set_count(x);
        x + 1
    });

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
