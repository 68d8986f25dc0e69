//! `msg_send!`, `imp!` and swizzling.

use std::fmt::Display;

use objrt::BorrowError;
use objrt::prelude::*;
use objrt_tests::pages::{Page, Pen, drawn};
use objrt_tests::support::subclass;

use crate::{cause, page};

fn page_of(class: Class, text: &str) -> Id<Page> {
    class.instantiate([text.into()]).unwrap().downcast().unwrap()
}

#[test]
fn a_result_borrows_from_the_object_and_not_from_the_variable() {
    fn text(page: &Page) -> &str {
        msg_send![page, text => &str]
    }
    assert_eq!(text(&page("a")), "a");
    assert_eq!(msg_send![None::<Id<Page>>, text => &str], "");
}

#[test]
fn an_argument_with_lifetimes_has_its_type_written() {
    let (page, local) = (page("a"), String::from("long"));
    assert_eq!(drawn(|pen| msg_send![page, draw: pen as &mut Pen<'_>, prefix: "-"]), ["-a"]);
    let mut seen = 0;
    let mut count = |_: &Page| seen += 1;
    msg_send![page, walk: &mut count as &mut dyn FnMut(&Page)];
    assert_eq!(seen, 1);
    assert_eq!(msg_send![page, longer: "b" as &'a str, b: &local as &'a str => &'a str], "long");
}

#[objc_class]
#[derive(Default)]
struct Label;

#[objc_class]
impl Label {
    fn show(&self, value: &dyn Display) -> String {
        value.to_string()
    }

    fn left<'a>(&self, a: &'a str, _b: &str) -> &'a str {
        a
    }

    fn right<'b>(&self, _a: &str, b: &'b str) -> &'b str {
        b
    }

    fn same<'a>(&self, _list: &mut Vec<&'a str>, _other: &mut Vec<&'a str>) {}

    fn apart(&self, _list: &mut Vec<&str>, _other: &mut Vec<&str>) {}

    /// The result's type lets the body assume that the receiver outlives `'a`.
    fn imply<'s, 'a>(&'s self, out: &mut Vec<&'a Self>) -> Option<&'a &'s str> {
        out.push(self);
        None
    }

    fn borrowed(&self) -> &str {
        "borrowed"
    }

    fn eternal(&self) -> &'static str {
        "eternal"
    }
}

#[test]
fn a_static_argument_fits_a_parameter_that_could_borrow() {
    let label = Id::new(Label::default());
    let value: Box<dyn Display> = Box::new(7);
    for _cold_then_warm in 0..2 {
        assert_eq!(msg_send![label, show: &*value => String], "7");
        msg_send![label, same: &mut vec!["a"], other: &mut vec!["b"]];
    }
}

#[test]
fn a_sender_cannot_claim_other_lifetimes() {
    let (label, page) = (Id::new(Label::default()), page("a"));
    let (mut long, mut short) = (vec!["static"], Vec::new());
    for _cold_then_warm in 0..2 {
        let other = BorrowError::OtherLifetimes;
        assert_eq!(cause(try_msg_send![page, text => &'static str]), other);
        assert_eq!(cause(try_msg_send![page, collect: &mut long]), other);
        assert_eq!(cause(try_msg_send![page, collect: &mut long as &mut Vec<&str>]), other);
        assert_eq!(
            cause(try_msg_send![page, longer: "" as &'a str, b: "" as &'a str => &str]),
            other
        );
        let apart = try_msg_send![label, same: &mut long as &mut Vec<&str>, other: &mut short as &mut Vec<&str>];
        assert_eq!(cause(apart), other);
        let mixed = try_msg_send![label, same: &mut long, other: &mut short as &mut Vec<&str>];
        assert_eq!(cause(mixed), other);
        assert!(try_msg_send![label, right: "" as &'a str, b: "" => &'a str].is_err());
    }
}

#[test]
fn a_sender_cannot_discard_a_result_whose_type_it_would_have_to_prove() {
    let mut out: Vec<&'static Label> = Vec::new();
    let label = Id::new(Label::default());
    assert_eq!(cause(try_msg_send![label, imply: &mut out]), BorrowError::OtherLifetimes);
    assert!(out.is_empty());
}

#[test]
fn methods_that_differ_only_in_lifetimes_cannot_be_swapped() {
    let class = subclass("SwappedLabel", Label::class());
    for (a, b) in [
        (sel!(borrowed), sel!(eternal)),
        (sel!(left:b:), sel!(right:b:)),
        (sel!(same:other:), sel!(apart:other:)),
    ] {
        assert!(class.exchange_methods(a, b).is_err(), "{a} and {b}");
    }
}

#[test]
fn an_imp_borrows_and_calls_the_one_that_it_replaced() {
    let class = subclass("ShoutingPage", Page::class());
    let original = class.instance_method(sel!(text)).unwrap().imp();
    let text = imp!(|this: &Page| -> &str { msg_send![original.on(this), text => &str].trim() });
    class.replace_method(sel!(text), text).unwrap();
    let draw =
        imp!(|this: &Page, pen: &mut Pen, _: &str| pen.lines.push(this.text().to_uppercase()));
    class.replace_method(sel!(draw:prefix:), draw).unwrap();
    let shorter = imp!(for<'a> |_: &Page, a: &'a str, b: &'a str| -> &'a str {
        if b.len() < a.len() { b } else { a }
    });
    class.replace_method(sel!(longer:b:), shorter).unwrap();

    let page = page_of(class, " a ");
    for _cold_then_warm in 0..2 {
        assert_eq!((page.text(), page.longer("long", "s")), ("a", "s"));
        assert_eq!(drawn(|pen| page.draw(pen, "")), ["A"]);
    }
    let eternal = imp!(|_: &Page| -> &'static str { "" });
    assert!(class.replace_method(sel!(text), eternal).is_err());
}
