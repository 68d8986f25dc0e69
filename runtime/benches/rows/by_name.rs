//! Calls that arrive as data.

use std::hint::black_box;

use objrt::prelude::*;
use objrt_bench_subjects::*;
use serde::Deserialize;
use serde_json::{Value as Json, from_value, json, to_value};

use crate::harness::Table;

/// What a program would write in place of `perform_json`, with the same checks.
fn by_hand(this: &Printer, name: &str, args: Json) -> serde_json::Result<Json> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Feed {
        sheets: u64,
    }

    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Print {
        text: String,
        copies: u8,
    }

    match name {
        "feed" => to_value(this.feed(from_value::<Feed>(args)?.sheets)),
        "print" => {
            let Print { text, copies } = from_value(args)?;
            to_value(this.print(&text, copies))
        }
        _ => Err(serde::de::Error::custom("unknown command")),
    }
}

pub fn rows(table: &mut Table) {
    let answer = |value: Result<Value, SendError>| -> u64 {
        value.expect("the send works").downcast().expect("it is a number")
    };
    table.row("get by key", &*Id::new(Model::default()), |this, x| {
        x.wrapping_add(answer(this.value_for_key(black_box("count"))))
    });
    table.row("perform with one integer", &*Id::new(Counter::default()), |this, x| {
        answer(this.perform(sel!(step:), [Value::from(x)]))
    });

    // Both sides consume their arguments, so each time includes one clone of those.
    let printer = Id::new(Printer::default());
    let commands = [
        ("by position", "feed", json!([2])),
        ("by name", "print", json!({"text": "hello", "copies": 2})),
    ];
    for (style, name, args) in commands {
        table.row(&format!("JSON {style}, serde match"), &*printer, |this, x| {
            x + u64::from(black_box(by_hand(this, black_box(name), args.clone())).is_ok())
        });
        table.row(&format!("JSON {style}, perform_json"), &*printer, |this, x| {
            x + u64::from(black_box(this.perform_json(black_box(name), args.clone())).is_ok())
        });
    }
}
