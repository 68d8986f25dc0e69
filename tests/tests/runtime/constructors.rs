//! Constructors that are not marked, and so are class methods.

use objrt::prelude::*;

#[objc_class]
struct Shape {
    sides: u32,
}

#[objc_class]
impl Shape {
    fn new(sides: u32) -> Self {
        Self { base: Object::new(), sides }
    }

    fn shared() -> Id<Self> {
        Id::new(Self::new(3))
    }
}

#[objc_class(extends = Shape)]
struct Square {
    label: String,
}

#[objc_class]
impl Square {
    fn new(label: &str) -> Self {
        Self { base: Shape::new(4), label: label.to_owned() }
    }

    fn shared() -> Id<Square> {
        Id::new(Self::new("shared"))
    }
}

#[test]
fn a_subclass_may_reuse_a_constructors_name_with_other_parameters() {
    let square = Id::new(Square::new("box"));
    assert_eq!((square.sides, square.label.as_str()), (4, "box"));
    assert_eq!(Shape::new(5).sides, 5);
}

#[test]
fn each_class_answers_with_its_own_constructor() {
    let made = |class: Class| msg_send![class, shared => Id<Shape>].sides;
    assert_eq!((made(Shape::class()), made(Square::class())), (3, 4));
    assert!(try_msg_send![Square::class(), new: 5_u32 => Shape].is_err());
}
