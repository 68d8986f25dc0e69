//! Generic classes and protocols.

#![forbid(unsafe_code)]

mod classes;
mod intercepted;
mod members;
mod protocols;

use std::fmt::Debug;

use objrt::prelude::*;
use objrt_tests::stacks::Stack;

trait Item: Clone + Debug + Send + Sync + 'static {}

impl<T: Clone + Debug + Send + Sync + 'static> Item for T {}

fn stack_of<T: Item>(items: impl IntoIterator<Item = T>) -> Id<Stack<T>> {
    let stack = Id::new(Stack::default());
    stack.set_items(items.into_iter().collect());
    stack
}
