//! The three tiers of a send, and forwarding.

use std::hint::black_box;

use objrt::prelude::*;
use objrt_bench_subjects::*;

use crate::classes::{instance, register, subclass};
use crate::harness::Table;

pub fn rows(table: &mut Table) {
    let dynamic: &dyn Stepper = black_box(&Plain::<0>(0));
    table.row("dyn Trait", &dynamic, |this, x| this.step(x));

    let counter = Id::new(Counter::default());
    table.row("typed call, own", &*counter, |this, x| this.step(x));
    table.row("typed call, inherited", &*Id::new(Heir::default()), |this, x| this.step(x));
    let sibling = Id::new(Counter::default());
    let hook = Hook::before(method!(Counter::step), |_, _| {}).on(&sibling).install();
    table.row("typed call, with a hooked sibling", &*counter, |this, x| this.step(x));
    drop(hook.expect("the hook fits"));
    table
        .row("typed call that calls super", &*Id::new(Extender::default()), |this, x| this.step(x));
    table.row("typed class method", &(), |(), x| Counter::class_step(x));

    table.row("typed call, overridden", &*overriders()[0], |this, x| this.step(x));
    let mut turn = 0;
    table.row("8 implementors at one site, dyn Trait", &implementors(), move |all, x| {
        turn += 1;
        all[turn % 8].step(x)
    });
    table.row("8 overriding classes at one site, typed call", &overriders(), move |all, x| {
        turn += 1;
        all[turn % 8].step(x)
    });

    table.row("msg_send!, cached", &*counter, |this, x| msg_send![this, step: x => u64]);
    let by = black_box(1);
    let capturing = imp!(|_: &Object, x: u64| -> u64 { x.wrapping_add(by) });
    let object = instance(register(subclass(Object::class()).method(sel!(step:), capturing)));
    table.row("an imp! that captures", &*object, |this, x| msg_send![this, step: x => u64]);
    let protocol = counter.clone().upcast::<dyn Stride>();
    table.row("call through Id<dyn Protocol>", &protocol, |this, x| this.stride(x));
    table.row(
        "forwarding target",
        &*Id::new(Redirector::default()),
        |this, x| msg_send![this, step: x => u64],
    );
    table.row(
        "forward_invocation to a target",
        &*Id::new(Forwarder::default()),
        |this, x| msg_send![this, step: x => u64],
    );
}
