//! Methods of a generic class, through each interface. They should cost what any method does.

use objrt::prelude::*;
use objrt_bench_subjects::generics::{Cell, LoudCell};

use crate::harness::Table;

pub fn rows(table: &mut Table) {
    let cell = Id::new(Cell::<u32>::default());
    let loud = Id::new(LoudCell::<u32>::default()).upcast::<Cell<u32>>();
    table.row("generic class, typed call", &*cell, |this, x| this.add(x));
    table.row("generic class, overridden", &*loud, |this, x| this.add(x));
    table.row("generic class, msg_send!", &*cell, |this, x| msg_send![this, add: x => u64]);
    table.row("generic class, allocate and release", &(), |(), x| {
        drop(std::hint::black_box(Id::new(Cell::<u32>::default())));
        x
    });

    let hook = Hook::new(method!(Cell::<u32>::add), |_, args, next| next.call(args));
    let _hook = hook.install().expect("the hook fits");
    table.row("generic class, one hook", &*cell, |this, x| this.add(x));
}
