//! The functions that describe and change classes.

use objrt::prelude::*;

use crate::{c_functions, c_tests, send_number};

c_functions! {
    fn wrap_method(class: Class, selector: Sel);
    fn unwrap_method(class: Class, selector: Sel);
    fn exchange_methods(class: Class, a: Sel, b: Sel);
    fn copy_method(class: Class, from: Sel, to: Sel);
}

c_tests! {
    null_arguments_give_null_results,
    classes_and_selectors_describe_themselves,
    a_class_pair_is_found_once_it_is_registered,
    an_encoding_that_cannot_be_right_is_refused,
    replacing_a_method_returns_the_class_own,
    a_rust_implementation_checks_how_c_calls_it,
    only_a_missing_method_makes_a_question_initialize_the_class,
    the_root_differs_from_nsobject_as_the_manual_says,
    releasing_a_class_does_nothing,
}

#[objc_class]
#[derive(Default)]
struct Dial;

#[objc_class]
impl Dial {
    fn one(&self) -> i64 {
        1
    }

    fn two(&self) -> i64 {
        2
    }

    fn make() -> Id<Dial> {
        Id::default()
    }
}

#[objc_class]
#[derive(Default)]
struct Swizzled;

#[objc_class]
impl Swizzled {
    fn wrapped(&self) -> i64 {
        1
    }

    fn left(&self) -> i64 {
        2
    }

    fn right(&self) -> i64 {
        3
    }

    fn name(&self) -> String {
        "swizzled".into()
    }
}

#[test]
fn c_wraps_a_compiled_method_and_restores_it() {
    let (object, class, selector) =
        (Id::new(Swizzled::default()), Swizzled::class(), sel!(wrapped));
    let imp = || class.instance_method(selector).unwrap().imp();
    let (before, both) = (imp(), || [object.wrapped(), send_number(&object, selector)]);
    assert_eq!(both(), [1; 2]);
    wrap_method(class, selector);
    assert_eq!(both(), [101; 2]);
    unwrap_method(class, selector);
    assert_eq!(both(), [1; 2]);
    assert_eq!(imp(), before);
}

#[test]
fn c_exchanges_methods_whose_types_agree() {
    let object = Id::new(Swizzled::default());
    assert_eq!(send_number(&object, sel!(right)), 3);
    exchange_methods(Swizzled::class(), sel!(left), sel!(right));
    assert_eq!([object.left(), send_number(&object, sel!(right))], [3, 2]);
    exchange_methods(Swizzled::class(), sel!(left), sel!(name));
    assert_eq!(object.left(), 3);
}

#[test]
fn c_can_move_a_method_that_it_cannot_call() {
    copy_method(Swizzled::class(), sel!(name), sel!(alias));
    assert_eq!(msg_send![Id::new(Swizzled::default()), alias => String], "swizzled");
}
