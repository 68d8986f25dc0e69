//! The replaced derives raise no lint, and need nothing in scope.

#![no_implicit_prelude]
#![forbid(unsafe_code, dead_code, unused_imports, non_local_definitions)]

use ::serde::{Deserialize, Serialize};
use ::std::hash::Hash;

#[::objrt::objc_class]
#[derive(::std::cmp::PartialEq, ::std::cmp::Eq, Hash, Serialize, Deserialize)]
struct Person {
    r#type: u8,
}

#[::objrt::objc_class(extends = Person)]
#[derive(::std::cmp::PartialEq, ::std::cmp::Eq, Hash, Serialize, Deserialize)]
struct Student {
    other: u8,
    friend: ::std::option::Option<::objrt::Id<Self>>,
}

#[::core::prelude::v1::test]
fn a_field_may_have_any_name() {
    let person = || Person { base: ::objrt::Object::new(), r#type: 1 };
    let student = |other| Student { base: person(), other, friend: ::std::option::Option::None };
    ::std::assert!(student(1) == student(1) && student(1) != student(2));
}
