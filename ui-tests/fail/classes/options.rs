use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class(extend = Person)] //~
struct Misspelt;

#[objc_class(superclass = Person)] //~
struct Unknown;

#[objc_class(extends(Person))] //~
struct Called;

#[objc_class(extends = "Person")] //~
struct Quoted;

#[objc_class(root, extends = Person)] //~
struct Both;

#[objc_class(extends = Snake)] //~
struct Snake;

#[objc_class(name = "two words")] //~
struct Named;

#[objc_class(unsendable, unsendable)] //~
struct Twice;

#[objc_class(extends = Object)] //~
impl Person {}

fn upcast(misspelt: &Misspelt) -> &Person {
    misspelt
}

fn main() {}
