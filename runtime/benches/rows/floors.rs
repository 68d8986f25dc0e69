//! For the rows that gain least on their peers, a part of their work, timed alone.

use std::fmt::Write;
use std::hint::black_box;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use objrt::prelude::*;
use objrt_bench_subjects::{Counter, FUNCTIONS, Function, Heir, Plain};

use crate::classes::shuffled;
use crate::harness::Table;

/// An object whose class is an array of methods, as in C++: no key, no check and no miss.
struct Virtual {
    class: Box<[Function; 64]>,
    fields: Plain<0>,
}

impl Virtual {
    #[inline(always)]
    fn call(&self, index: usize, x: u64) -> u64 {
        self.class[index](&self.fields, x)
    }
}

/// Sixty-four call sites.
macro_rules! call_each {
    ($x:ident, |$index:ident| $object:expr) => {{
        let mut x = $x;
        call_each!(@ x, $index, $object, 0 8 16 24 32 40 48 56);
        x
    }};
    (@ $x:ident, $index:ident, $object:expr, $($first:literal)*) => {$(
        call_each!(@@ $x, $index, $object, $first, 0 1 2 3 4 5 6 7);
    )*};
    (@@ $x:ident, $index:ident, $object:expr, $first:literal, $($offset:literal)*) => {$(
        let $index = $first + $offset;
        $x = $object.call($index, $x);
    )*};
}

pub fn rows(table: &mut Table) {
    let function = black_box(FUNCTIONS[0]);
    let make = |_| Box::new(Virtual { class: Box::new([function; 64]), fields: Plain(0) });
    let objects: Vec<_> = (0..256).map(make).collect();
    let mut turn = 0;
    table.row("floor: 64 virtual calls, in order", &objects, move |objects, x| {
        turn += 1;
        let object = &objects[turn % 256];
        call_each!(x, |index| object)
    });
    table.row("floor: 64 virtual calls, shuffled", &shuffled(&objects), move |mixed, x| {
        turn += 1;
        let objects = &mixed[turn % 256];
        call_each!(x, |index| objects[index])
    });

    table.row(
        "floor: a typed call that tests for one class",
        &*Id::new(Heir::default()),
        |this, x| x + u64::from(Counter::is_heir(this)),
    );
    table.row("floor: Box::new and drop", &(), |(), x| {
        drop(black_box(Box::new([x; 4])));
        x
    });

    table.row("floor: a box that retains an object", &Id::new(Counter::default()), |this, x| {
        drop(black_box(Box::new((this.clone(), x))));
        x
    });
    let mut text = String::new();
    table.row("floor: a number as text, under a lock", &Mutex::new(()), |lock, x| {
        let _held = lock.lock();
        text.clear();
        x + u64::from(write!(text, "{x:?}").is_ok())
    });

    table.row("floor: a call, and an atomic count", &AtomicU64::new(0), |count, x| {
        function(&Plain(0), x) + count.fetch_add(1, Ordering::Relaxed)
    });
    let _rescuer =
        objrt::on_failed_send(|invocation, _| invocation.set_default_result().map(|()| true));
    table.row("floor: a rescuer that reports nothing", &*Id::new(Counter::default()), |this, x| {
        x + msg_send![this, unknown: x => u64]
    });

    table.row("floor: two turns of a lock", &Mutex::new(0), |lock, x| {
        (0..2).fold(x, |x, _| x + lock.lock().map_or(0, |value| *value))
    });
}
