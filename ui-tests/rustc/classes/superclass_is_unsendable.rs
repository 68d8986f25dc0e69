use objrt::prelude::*;

#[objc_class(unsendable)]
struct View { name: std::rc::Rc<str> }

#[objc_class(extends = View)] //~
struct Button;

fn main() {}
