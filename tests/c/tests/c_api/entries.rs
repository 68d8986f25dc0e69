//! What the ABI asks of the entry points, above all of a send that gives no result.

use std::ffi::c_char;

use objrt::prelude::*;

use crate::conventions::Row;
use crate::{c_functions, c_tests};

c_functions! {
    fn check_row_fails(receiver: &Object, selector: Option<Sel>, why: *const c_char, byte: u8);
    fn check_implementation_fails(receiver: &Object, selector: Sel);
}

c_tests! {
    each_function_starts_with_a_landing_pad_and_its_unwind_entry,
    nil_leaves_a_struct_in_memory_alone_and_returns_its_address,
    a_failed_lookup_gives_zero_in_registers,
}

#[objc_class]
#[derive(Default)]
struct Table;

#[objc_class]
impl Table {
    fn declared(&self) -> Row;

    fn named(&self, name: &str) -> Row {
        Row { cells: [name.len() as i64; 5], scale: 1.0 }
    }

    #[method_signature_for_selector]
    fn signature(&self, selector: Sel) -> Option<Signature> {
        match selector.name() {
            "described" => Signature::parse("{Row=[5q]d}@:").ok(),
            "either:" => Signature::parse("{Row=[5q]d}@:(Either=if)").ok(),
            _ => None,
        }
    }
}

#[test]
fn a_failed_send_clears_a_struct_whose_type_is_known() {
    let table = Id::<Table>::default();
    for (selector, why) in [
        (sel!(declared), c"unrecognized"),
        (sel!(described), c"unrecognized"),
        (sel!(named:), c"`&str`"),
        (sel!(either:), c"(Either"),
    ] {
        check_row_fails(&table, Some(selector), why.as_ptr(), 0);
    }
    check_implementation_fails(&table, sel!(named:));

    // A root has no `forwardInvocation:`, so its message fails as soon as its types are known.
    let signature = imp!(|_: &Object, _selector: Sel| -> Option<Signature> {
        Signature::parse("{Row=[5q]d}@:").ok()
    });
    let root =
        ClassBuilder::root("Describing").method(sel!(methodSignatureForSelector:), signature);
    let object = root.register().unwrap().instantiate([]).unwrap();
    check_row_fails(&object, Some(sel!(described)), c"unrecognized".as_ptr(), 0);
}

#[test]
fn a_failed_send_writes_nothing_to_a_struct_of_unknown_size() {
    let table = Id::<Table>::default();
    check_row_fails(&table, Some(sel!(unheardOf)), c"unrecognized".as_ptr(), 0xff);
    check_row_fails(&table, None, c"null selector".as_ptr(), 0xff);
}
