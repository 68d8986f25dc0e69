use std::rc::Rc;

use objrt::prelude::*;

#[objc_class(unsendable)]
struct View { #[property] width: Prop<u32> }

static SHARED: AssociatedKey<Rc<u8>> = AssociatedKey::new();

fn shared_form(view: &View) {
    view.set_associated(&SHARED, Rc::new(1)); //~ //~
}

fn observer_borrows(view: &View, count: u32) -> Token {
    property!(View::width).observe_local(view, |_, _, _| assert_eq!(count, 1)) //~
}

fn result_leaves(value: &Value) {
    let shared = value.downcast_ref::<Rc<u8>>();
    std::thread::scope(|scope| drop(scope.spawn(move || shared.is_some()))); //~
}

fn main() {}
