//! Working with a crate of another edition, which knows objrt by another name.

use objrt::prelude::*;
use objrt_ui_library::{Measured, Naming, Shape};

#[objc_class(extends = Shape)]
#[derive(Default)]
struct Square;

#[objc_class]
impl Square {
    /// The overridden method is private to its crate.
    #[overrides]
    fn corners() -> u32 {
        super.corners() + 4
    }
}

#[objc_class]
impl Measured for Square {
    fn width(&self) -> u32 {
        2
    }
}

#[objc_protocol]
trait Printable {
    fn print(&self) -> String;
}

#[objc_class]
impl Printable for Shape {
    fn print(&self) -> String {
        self.shout()
    }
}

#[test]
fn classes_and_protocols_cross_crates_both_ways() {
    let square = Id::new(Square::default());
    square.set_name("square".into());
    assert_eq!(Square::corners(), 4);
    assert_eq!(square.print(), "SQUARE");
    assert_eq!(square.upcast::<dyn Measured>().width(), 2);
}

#[objc_class(extends = Shape, unsendable)]
#[derive(Default)]
struct Widget;

#[test]
fn an_unsendable_subclass_observes_another_crates_property_locally() {
    let (widget, mirror) =
        (Id::new(Widget::default()), std::rc::Rc::new(Prop::<String>::default()));
    let own = mirror.clone();
    let _token =
        property!(Shape::name).observe_local(&widget, move |_, _, new| own.set(new.clone()));
    widget.set_value_for_key("name", "knob".into()).unwrap();
    assert_eq!(mirror.get(), "knob");
}
