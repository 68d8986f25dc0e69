//! A mistyped name among very many.

use objrt::prelude::*;

use crate::{Node, instance, returning, subclass};

const COUNT: usize = 10_000;

/// Comparing two names closely allocates, so this shows that few were.
#[track_caller]
fn with_few_comparisons(describe: impl FnOnce() -> String) -> String {
    let mut text = String::new();
    let usage = allocation_counter::measure(|| text = describe());
    assert!(usage.count_total < COUNT as u64 / 4, "{} allocations", usage.count_total);
    text
}

#[test]
fn an_unknown_class_suggests_the_nearest_of_ten_thousand() {
    let parent = subclass("Controller", Node::class());
    (0..COUNT).for_each(|number| _ = subclass(format!("Controller{number}"), parent));
    let text = with_few_comparisons(|| Class::named("Contorller4721").unwrap_err().to_string());
    assert!(text.contains("(nearest: Controller4721, "), "{text}");
}

#[test]
fn an_unknown_selector_suggests_the_nearest_of_ten_thousand() {
    let add = |builder: ClassBuilder, number| {
        builder.method(Sel::new(&format!("entry{number}")), returning(number))
    };
    let class = (0..COUNT).fold(ClassBuilder::new("Index", Node::class()), add).register().unwrap();
    let error = try_msg_send![instance(class), etnry4721].unwrap_err();
    let text = with_few_comparisons(|| error.to_string());
    assert!(text.contains("nearest selectors: entry4721, "), "{text}");
}
