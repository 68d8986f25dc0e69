//! Methods that borrow, through each interface. They should cost what any method does.

use objrt::prelude::*;
use objrt_bench_subjects::borrowing::{Caption, Label, Tally};

use crate::harness::Table;

pub fn rows(table: &mut Table) {
    let text = |this: &Label, x| x + this.text().len() as u64;
    let count = |this: &Label, mut x| {
        this.count(&mut Tally(&mut x));
        x
    };
    let (label, caption) =
        (Id::new(Label::default()), Id::new(Caption::default()).upcast::<Label>());
    table.row("borrowed result, typed call", &*label, text);
    table.row("borrowed result, overridden", &*caption, text);
    table.row("borrowed result, msg_send!", &*label, |this, x| {
        x + msg_send![this, text => &str].len() as u64
    });
    table.row("borrowed argument, typed call", &*label, count);
    table.row("borrowed argument, overridden", &*caption, count);

    let typed = Hook::new(method!(Label::text), |_, args, next| next.call(args));
    let untyped = Hook::selector(Label::class(), sel!(text), Invocation::proceed);
    for (name, hook) in [("one hook", typed), ("one untyped hook", untyped)] {
        let _hook = hook.install().expect("the hook fits");
        table.row(&format!("borrowed result, {name}"), &*label, text);
    }
}
