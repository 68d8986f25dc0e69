use objrt::prelude::*;

#[objc_class]
struct Person;

#[objc_class(extends = Person)] //~
#[derive(PartialEq)]
struct Student;

#[objc_class(extends = Person)] //~
#[derive(serde::Serialize)]
struct Teacher;

#[objc_class(extends = Person)] //~ //~
#[derive(serde::Deserialize)]
struct Porter;

fn main() {}
