//! The same operations on other inputs, to show what grows with what.

use std::hint::black_box;

use objrt::prelude::*;
use objrt_bench_subjects::payloads::{Carrier, Large, Local, LocalHeir, Porter};
use objrt_bench_subjects::{Counter, Heir, Model, Stride};
use serde_json::json;

use crate::classes::{increment, instance, register, subclass};
use crate::harness::Table;

pub fn argument_rows(table: &mut Table) {
    arguments(table);
    json(table);
    other_sends(table);
}

pub fn rows(table: &mut Table) {
    for depth in [1, 100] {
        let class = (0..depth).fold(Counter::class(), |class, _| register(subclass(class)));
        per_class(table, &format!("{depth} deep"), class);
    }
    for methods in [10, 5000] {
        let add = |builder: ClassBuilder, index| {
            builder.method(Sel::new(&format!("m{index}:")), increment())
        };
        let class = register((0..methods).fold(subclass(Counter::class()), add));
        per_class(table, &format!("{methods} methods"), class);
    }
    // Last, because they stay: the rows above ran among a few thousand classes.
    (0..10_000).for_each(|_| _ = register(subclass(Object::class())));
    per_class(table, "10,000 more classes", register(subclass(Counter::class())));
}

fn arguments(table: &mut Table) {
    let porter = Id::new(Porter::default());
    let carrier = porter.clone().upcast::<dyn Carrier>();
    let mut with_text = |way: &str, send: &dyn Fn(String) -> String| {
        let mut text = String::from("some text");
        table.row(&format!("wide: String, {way}"), &(), |(), x| {
            text = send(std::mem::take(&mut text));
            x
        });
    };
    with_text("typed", &|text| porter.text(text));
    with_text("protocol", &|text| carrier.text(text));
    with_text("msg_send!", &|text| msg_send![porter, text: text => String]);
    with_text("perform", &|text| performed(porter.perform(sel!(text:), vec![text.into()])));

    let large = |x| black_box(Large([x; 32]));
    table.row("wide: 256 bytes, typed", &*porter, |this, x| this.large(large(x)));
    table.row("wide: 256 bytes, protocol", &carrier, |this, x| this.large(large(x)));
    table.row(
        "wide: 256 bytes, msg_send!",
        &*porter,
        |this, x| msg_send![this, large: large(x) => u64],
    );
    table.row("wide: 256 bytes, perform", &*porter, |this, x| {
        performed(this.perform(sel!(large:), vec![Value::new(large(x))]))
    });

    table.row("wide: 8 arguments, typed", &*porter, |this, x| this.eight(x, 1, 2, 3, 4, 5, 6, 7));
    table
        .row("wide: 8 arguments, protocol", &carrier, |this, x| this.eight(x, 1, 2, 3, 4, 5, 6, 7));
    table.row(
        "wide: 8 arguments, msg_send!",
        &*porter,
        |this, x| msg_send![this, eight: x, b: x, c: x, d: x, e: x, f: x, g: x, h: x => u64],
    );
    table.row("wide: 8 arguments, perform", &*porter, |this, x| {
        performed(this.perform(sel!(eight:b:c:d:e:f:g:h:), [x; 8].map(Value::from)))
    });
}

/// Each call consumes a clone of its arguments, which is also timed alone.
fn json(table: &mut Table) {
    let porter = Id::new(Porter::default());
    let named = json!({"a": 0, "b": 1, "c": 2, "d": 3, "e": 4, "f": 5, "g": 6, "h": 7});
    for (input, name, args) in [
        ("String", "echo", json!(["some text"])),
        ("256 bytes", "ends", json!([vec![1; 32]])),
        ("100,000 numbers", "ends", json!([vec![1; 100_000]])),
        ("8 arguments", "mix", json!([0, 1, 2, 3, 4, 5, 6, 7])),
        ("8 arguments by name", "mix", named),
    ] {
        table.row(&format!("wide: {input}, cloning the JSON"), &args, |args, x| {
            drop(black_box(args.clone()));
            x
        });
        table.row(&format!("wide: {input}, perform_json"), &*porter, |this, x| {
            black_box(this.perform_json(name, args.clone()).expect("the arguments fit"));
            x
        });
    }
}

fn performed<T: 'static>(result: Result<Value, SendError>) -> T {
    result.expect("the arguments fit").downcast().expect("the result is of that type")
}

fn other_sends(table: &mut Table) {
    fn generic<T: 'static>(to: &Object, value: T) -> Result<u64, SendError> {
        try_msg_send![to, step: value => u64]
    }

    let (counter, heir) = (Id::new(Counter::default()), Id::new(Heir::default()));
    let porter = Id::new(Porter::default());
    table.row("wide: an object that widens", &*porter, |this, x| {
        x + msg_send![this, meet: &heir => u64]
    });
    table.row("wide: a result that is discarded", &*counter, |this, x| {
        msg_send![this, step: x];
        x
    });
    table.row("wide: a send to None", &None::<Id<Counter>>, |this, x| {
        x + msg_send![this, step: x => u64]
    });
    assert!(generic(&counter, 0_u8).is_err());
    table.row("wide: a generic site's second type", &*counter, |this, x| {
        generic(this, x).unwrap_or(0)
    });
    table.row("wide: try_msg_send! that fails", &*counter, |this, x| {
        x + u64::from(try_msg_send![this, fly].is_err())
    });

    let local = Id::new(Local::default());
    table.row("wide: unsendable, typed", &*local, |this, x| this.step(x));
    let heir_of_local = Id::new(LocalHeir::default()).upcast::<Local>();
    table.row("wide: unsendable, overridden", &*heir_of_local, |this, x| this.step(x));
    table.row("wide: unsendable, msg_send!", &*local, |this, x| msg_send![this, step: x => u64]);

    let object: &Object = &heir;
    table.row("wide: downcast_ref", object, |this, x| {
        x + u64::from(this.downcast_ref::<Counter>().is_some())
    });
    table.row("wide: set a property", &*Id::new(Model::default()), |this, x| {
        this.set_count(x);
        x
    });
    table.row("wide: make, hook and drop an object", &(), |(), x| {
        let hook = Hook::before(method!(Counter::step), |_, _| {});
        drop(hook.on(&Id::new(Counter::default())).install());
        x
    });
}

fn per_class(table: &mut Table, input: &str, class: Class) {
    let name = |operation: &str| format!("wide: {input}, {operation}");
    let object = instance(class);
    let counter = object.downcast_ref::<Counter>().expect("the class descends from it");
    table.row(&name("typed call"), counter, |this, x| this.step(x));
    table.row(&name("msg_send!"), counter, |this, x| msg_send![this, step: x => u64]);
    let protocol = counter.retain().upcast::<dyn Stride>();
    table.row(&name("through a protocol"), &protocol, |this, x| this.stride(x));
    table.row(&name("perform"), counter, |this, x| {
        performed(this.perform(sel!(step:), [Value::from(x)]))
    });
    table.row(&name("perform_json"), counter, |this, x| {
        x + u64::from(this.perform_json("step", json!([x])).is_ok())
    });
    table.row(&name("instantiate"), &class, |class, x| {
        x + u64::from(class.instantiate(vec![]).is_ok())
    });
    table.row(&name("class by name"), &class.name(), |name, x| {
        x + u64::from(Class::named(name).is_ok())
    });
    table.row(&name("instance_method"), &class, |class, x| {
        x + u64::from(class.instance_method(sel!(step:)).is_some())
    });
    let imp = increment();
    table.row(&name("override, send, remove"), counter, |this, x| {
        class.add_method(sel!(step:), imp.clone()).expect("it was removed");
        let x = this.step(x);
        class.remove_method(sel!(step:)).expect("it was added");
        x
    });
    table.row(&name("hook, send, unhook"), counter, |this, x| {
        let _token = Hook::before(method!(Counter::step), |_, _| {}).in_class(class).install();
        this.step(x)
    });
}
