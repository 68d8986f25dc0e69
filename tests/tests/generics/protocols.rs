//! Generic protocols, and the protocols of generic classes.

use std::fmt::Debug;

use objrt::prelude::*;
use objrt_tests::stacks::{Counted, Source, Stack};

use crate::{Item, stack_of};

#[test]
fn an_instantiation_conforms_before_any_typed_use() {
    let object: Id<Object> = stack_of([1_i64, 2]).upcast();
    assert_eq!(msg_send![object, count => usize], 2);
    assert_eq!(msg_send![object, nextValue => Option<i64>], Some(2));
    assert_eq!(msg_send![object.class(), item_size => usize], 8);
    assert!(object.downcast_ref::<dyn Counted>().is_some());
    assert!(object.downcast_ref::<dyn Source<u8>>().is_none());
    assert_eq!(object.downcast_ref::<dyn Source<i64>>().unwrap().drain(), [1]);
    msg_send![object, clear];
    assert_eq!(Protocol::named("Source<i64>").unwrap(), Protocol::of::<dyn Source<i64>>());
}

#[objc_class]
#[derive(Default)]
struct Ones;

#[objc_class]
impl Source<u8> for Ones {
    fn next(&self) -> Option<u8> {
        Some(1)
    }

    fn peek(&self) -> Option<u8> {
        Some(1)
    }
}

#[test]
fn plain_and_generic_classes_adopt_one_instantiation() {
    let sources: [Id<dyn Source<u8>>; 2] =
        [Id::new(Ones::default()).upcast(), stack_of([2_u8]).upcast()];
    let values = sources.each_ref().map(|source| (source.peek(), source.next()));
    assert_eq!(values, [(Some(1), Some(1)), (None, Some(2))]);

    let mistaken = sources[0].clone().assume_protocol::<dyn Source<String>>();
    assert!(objrt_tests::support::panic_message(|| mistaken.next()).contains("String"));
}

#[objc_protocol]
trait Window<T, const N: usize = 2>: Source<T> + Debug
where
    T: Clone + Send,
{
    fn label(&self) -> &str;

    async fn window(&self) -> [Option<T>; N] {
        std::array::from_fn(|_| self.next())
    }
}

#[objc_class(extends = Stack<T>)]
#[derive(Debug)]
struct Windowed<T: Item>;

#[objc_class]
impl<T: Item> Source<T> for Windowed<T> {
    fn next(&self) -> Option<T> {
        super.next();
        super.next()
    }
}

#[objc_class]
impl<T: Item> Window<T> for Windowed<T> {
    fn label(&self) -> &str {
        "every other"
    }
}

#[tokio::test]
async fn a_generic_protocol_inherits_another() {
    let object = Id::new(Windowed { base: Stack::default() });
    object.set_items(vec![1, 2, 3, 4]);
    let window: Id<dyn Window<i32>> = object.upcast();
    assert_eq!((window.window().await, window.label()), ([Some(3), Some(1)], "every other"));
    assert!(format!("{window:?}").starts_with("Windowed {"));
    let source: Id<dyn Source<i32>> = window.upcast();
    assert!(source.conforms_to(Protocol::of::<dyn Window<i32>>()));
    assert!(!source.conforms_to(Protocol::of::<dyn Window<i32, 3>>()));
}

#[objc_class(extends = Stack<T>)]
struct Dry<T: Item>;

#[objc_class]
impl<T: Item> Dry<T> {
    #[overrides]
    fn drain(&self) -> Vec<T> {
        super.drain().split_off(1)
    }
}

#[test]
fn a_subclass_overrides_a_default() {
    let dry = Id::new(Dry { base: Stack::default() });
    dry.set_items(vec!['a', 'b']);
    let source: Id<dyn Source<char>> = dry.into_protocol();
    assert_eq!(source.drain(), ['a']);
}

#[objc_class]
#[derive(Default)]
struct Both;

#[objc_class]
impl Source<u8> for Both {
    fn next(&self) -> Option<u8> {
        Some(1)
    }
}

#[objc_class]
impl Source<char> for Both {
    fn next(&self) -> Option<char> {
        Some('a')
    }
}

#[test]
fn two_instantiations_in_one_class_contest_their_selectors() {
    let both = Id::new(Both::default());
    assert_eq!(Source::<char>::next(&*both), Some('a'));
    let message = objrt_tests::support::panic_message(|| Source::<u8>::next(&*both));
    assert!(message.contains("Option<char>"), "{message}");
}
