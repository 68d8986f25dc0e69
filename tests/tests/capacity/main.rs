//! Large programs work, and long-running ones do not grow.
//!
//! This is a binary of its own because it counts allocations, and because its thousands of classes
//! would slow down every other test's message logs.

#![forbid(unsafe_code)]

mod depth;
mod direct_calls;
mod hooks;
mod kit;
mod invocations;
mod memory;
mod names;
mod objects;
mod scale;
mod stack;

use objrt::prelude::*;
use objrt_tests::support::subclass;

#[objc_class]
#[derive(Default)]
struct Node {
    #[property]
    next: Prop<Option<Id<Node>>>,
}

#[objc_class]
impl Node {
    fn number(&self) -> usize {
        0
    }
}

fn instance(class: Class) -> Id<Node> {
    class.instantiate(vec![]).unwrap().downcast().unwrap()
}

fn returning(number: usize) -> Imp {
    imp!(|_: &Node| -> usize { number })
}

fn adding(amount: usize) -> Hook {
    Hook::after(method!(Node::number), move |_, number| *number += amount)
}
