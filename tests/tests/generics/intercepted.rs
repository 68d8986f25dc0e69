//! Hooks, guards, observers and mocks each reach one instantiation.

use std::sync::mpsc;

use objrt::prelude::*;
use objrt_tests::stacks::{Source, Stack};

use crate::stack_of;

#[test]
fn a_hook_is_on_one_instantiation() {
    let (hooked, other) = (stack_of::<i16>([]), stack_of::<i8>([]));
    let hook =
        Hook::before(method!(Stack::<i16>::push), |_, (item,)| *item += 1).install().unwrap();
    hooked.push(1);
    other.push(1);
    drop(hook);
    hooked.push(1);
    assert_eq!((hooked.items(), other.items()), (vec![2, 1], vec![1]));
}

#[test]
fn a_hook_is_on_one_instantiation_of_a_protocol() {
    let _hook = Hook::after(method!(<dyn Source<i128>>::next), |_, value| *value = Some(9))
        .install()
        .unwrap();
    assert_eq!((stack_of([1_i128]).next(), stack_of([1_u128]).next()), (Some(9), Some(1)));
}

#[test]
fn a_guard_covers_one_instantiation() {
    let _guard = CrashGuard::new()
        .matching(Pointcut::tree(Stack::<f32>::class()))
        .on_report(|_| {})
        .install();
    assert_eq!(msg_send![stack_of([1_f32]), bottom => Option<f32>], None);
    assert!(try_msg_send![stack_of([1_f64]), bottom => Option<f64>].is_err());
}

#[test]
fn a_property_is_observed() {
    let (stack, (sender, changes)) = (stack_of([true]), mpsc::channel());
    let _observer = property!(Stack::<bool>::items)
        .observe(&stack, move |_, old, new| sender.send((old.len(), new.len())).unwrap());
    stack.clear();
    assert_eq!(changes.try_recv(), Ok((1, 0)));
}

#[test]
fn classes_and_protocols_are_mocked() {
    let stack = Mock::of(Stack::<usize>::default());
    stack.expect(method!(Stack::<usize>::top)).returns(Some(3));
    assert_eq!(stack.top(), Some(3));

    let (bytes, words) = (Mock::<dyn Source<u8>>::new(), Mock::<dyn Source<String>>::new());
    bytes.expect(method!(<dyn Source<u8>>::next)).returns(Some(1));
    words.expect(method!(<dyn Source<String>>::next)).returns(None);
    assert_eq!((bytes.next(), words.next()), (Some(1), None));
}
