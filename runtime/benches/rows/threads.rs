//! Each way of sending, while another thread does the same to another instance of the class.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use objrt::prelude::*;
use objrt_bench_subjects::asynchronous::Index;
use objrt_bench_subjects::{Counter, Forwarder};
use serde_json::json;

use crate::asynchronous::boxed;
use crate::harness::Table;

pub fn rows(table: &mut Table) {
    row::<Counter>(table, "typed call", |this, x| this.step(x));
    row::<Counter>(table, "msg_send!", |this, x| msg_send![this, step: x => u64]);
    row::<Forwarder>(table, "forward_invocation", |this, x| msg_send![this, step: x => u64]);
    row::<Counter>(table, "perform", |this, x| {
        x + u64::from(this.perform(sel!(step:), [Value::from(x)]).is_ok())
    });
    row::<Counter>(table, "perform_json", |this, x| {
        x + u64::from(this.perform_json("step", json!([x])).is_ok())
    });

    row::<Index>(table, "async call", |this, x| boxed(this.next(x)));
    let shared = Id::new(Index::default());
    row::<Index>(table, "async call to one object", |_, x| boxed(shared.next(x)));

    let hook = Hook::new(method!(Counter::step), |_, args, next| next.call(args));
    let token = hook.install().expect("the hook fits");
    row::<Counter>(table, "one hook", |this, x| this.step(x));
    drop(token);

    let _guard = CrashGuard::new().with_defaults().on_report(|_| {}).install();
    row::<Counter>(table, "guarded", |this, x| x + msg_send![this, unknown: x => u64]);
}

fn row<T: ClassType + Default>(table: &mut Table, way: &str, send: impl Fn(&T, u64) -> u64 + Sync) {
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            let other = Id::new(T::default());
            while !is_done.load(Ordering::Relaxed) {
                black_box(send(&other, 1));
            }
        });
        let name = format!("{way}, while another thread sends too");
        table.row(&name, &*Id::new(T::default()), |this, x| send(this, x));
        is_done.store(true, Ordering::Relaxed);
    });
}
