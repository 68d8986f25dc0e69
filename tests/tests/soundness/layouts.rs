//! Values whose size or alignment the runtime might not expect.

use std::convert::Infallible;
use std::ptr;

use objrt::prelude::*;

use super::{assert_refused, forwarder};

#[derive(Clone, Debug, Default, PartialEq)]
#[repr(align(256))]
struct Aligned(u8);

#[derive(Clone, Debug, Default, PartialEq)]
#[repr(align(128))]
struct AlignedNothing;

fn is_aligned<T>(value: &T) -> bool {
    std::hint::black_box(ptr::from_ref(value)).is_aligned()
}

#[objc_class(root)]
#[repr(align(4096))]
struct Page;

#[objc_class]
impl Page {
    fn is_aligned(&self) -> bool {
        is_aligned(self)
    }
}

#[test]
fn a_class_object_is_no_instance_of_a_fieldless_root_that_is_larger_than_it() {
    let page = Id::new(Page { base: Object::new() });
    assert!(msg_send![page, is_aligned => bool]);
    assert!(Page::class().downcast_ref::<Page>().is_none());
    assert_refused!(try_msg_send![Page::class(), is_aligned => bool], Unrecognized);
}

#[objc_class]
#[derive(Default)]
struct Shelf;

#[objc_class]
impl Shelf {
    fn check(&self, value: Aligned, nothing: &AlignedNothing) -> Aligned {
        assert!(is_aligned(&value) && is_aligned(nothing));
        value
    }

    fn huge(&self) -> [u64; 512] {
        [7; 512]
    }
}

#[objc_class(extends = Shelf)]
#[derive(Default)]
struct WideShelf {
    contents: Aligned,
}

#[test]
fn an_aligned_subclass_is_freed_through_its_superclass_and_a_weak_reference() {
    let wide = Id::new(WideShelf::default());
    assert!(is_aligned(&wide.contents));
    let shelf = wide.upcast::<Shelf>();
    let weak = Id::downgrade(&shelf);
    drop(shelf);
    assert!(weak.upgrade().is_none());
}

#[test]
fn aligned_values_stay_aligned_wherever_they_are_held() {
    let shelf = Id::new(Shelf::default());
    let proxy = forwarder(move |invocation| {
        invocation.push_arg(Aligned(3));
        invocation.push_arg(AlignedNothing);
        invocation.set_selector(sel!(check:nothing:));
        invocation.invoke_with_target_cloned(&shelf)?;
        assert!(is_aligned(invocation.result::<Aligned>()?));
        invocation.set_target(shelf.clone());
        let replayed = invocation.to_stored()?.replay()?;
        assert!(is_aligned(replayed.downcast_ref::<Aligned>().unwrap()));
        Ok(())
    });
    msg_send![proxy, check];
    assert_eq!(msg_send![proxy, check => Aligned], Aligned(3));
}

#[test]
fn a_result_of_any_size_can_be_discarded_or_boxed() {
    let shelf = Id::new(Shelf::default());
    msg_send![shelf, huge];
    let boxed = shelf.perform(sel!(huge), vec![]).unwrap();
    assert_eq!(boxed.downcast::<[u64; 512]>().unwrap(), [7; 512]);
}

#[test]
fn a_result_is_never_made_from_nothing() {
    struct Token;

    let silent = forwarder(|_| Ok(()));
    assert_refused!(try_msg_send![silent, prove => Infallible], NoResult);
    assert_refused!(try_msg_send![silent, prove => Token], NoResult);
    assert_refused!(try_msg_send![None::<Id<Object>>, prove => Infallible], MissingTrait);

    let taker = forwarder(|invocation| {
        invocation.set_result(String::from("taken back"))?;
        invocation.take_result::<String>().map(drop)
    });
    assert_refused!(try_msg_send![taker, give => String], NoResult);
}

#[test]
fn a_subclass_by_value_does_not_overflow_the_room_for_its_superclass() {
    let setter = forwarder(|invocation| {
        assert_refused!(invocation.set_arg(0, WideShelf::default()), ArgumentType);
        let value = || Value::new(WideShelf::default());
        assert_refused!(invocation.set_arg_value(0, value()), ArgumentType);
        assert_refused!(invocation.set_result_value(value()), ResultType);
        invocation.set_result(WideShelf::default())
    });
    assert_refused!(try_msg_send![setter, swap: Shelf::default() => Shelf], ResultType);
    assert!(Value::new(WideShelf::default()).downcast::<Shelf>().is_err());
}
