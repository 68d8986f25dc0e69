//! What a subclass gets from its ancestors without repeating it: selectors, `super`, class methods.

use objrt::prelude::*;
use objrt_tests::pages::Page;

#[objc_class]
#[derive(Default)]
struct Shape;

#[objc_class]
impl Shape {
    fn hit(&self, x: i32, y: i32) -> bool {
        x < y
    }

    fn shift(&self, _steps: u8, by: (i32, i32)) -> i32 {
        by.0
    }

    #[selector("areaTimes:")]
    fn area(&self, times: u32) -> u32 {
        times
    }

    fn label(#[receiver] class: Class, count: u8) -> String {
        format!("{count} {class}")
    }

    fn sides() -> u8 {
        0
    }
}

#[objc_class(extends = Shape)]
#[derive(Default)]
struct Polygon;

#[objc_class]
impl Polygon {
    fn hit(&self, _: i32, _: i32) -> bool {
        true
    }

    #[overrides]
    fn shift(&self, _: u8, (_, y): (i32, i32)) -> i32 {
        y
    }

    fn is_equal(&self, _: &Object) -> bool {
        true
    }

    fn sides() -> u8 {
        3
    }
}

#[objc_class(extends = Polygon)]
#[derive(Default)]
struct Square;

#[objc_class]
impl Square {
    fn area(&self, factor: u32) -> u32 {
        4 * factor
    }

    fn hit(&self, left: i32, top: i32) -> bool {
        !super.hit(left, top)
    }

    fn as_a_polygon(&self) -> (bool, u32, bool) {
        (super.hit(2, 1), super.area(super.area(1) + 1), super.description().contains("Square"))
    }

    fn caption() -> String {
        super.label(super.sides())
    }
}

#[objc_class(extends = Page)]
struct Leaflet;

#[test]
fn an_override_has_the_selector_of_the_method_that_it_overrides() {
    let square: Id<Shape> = Id::new(Square::default()).upcast();
    assert_eq!((square.hit(1, 2), square.shift(0, (1, 2)), square.area(2)), (false, 2, 8));
    assert!(!msg_send![square, hit: 1, y: 2 => bool]);
    assert_eq!(method!(Square::area).selector(), sel!(areaTimes:));
    assert_eq!(method!(Polygon::is_equal).selector(), sel!(isEqual:));
    assert!(!square.responds_to(sel!(hit:top:)));
}

#[test]
fn super_reaches_any_inherited_method() {
    assert_eq!(Id::new(Square::default()).as_a_polygon(), (true, 2, true));
    assert_eq!(Square::caption(), "3 Square");
}

#[test]
fn super_of_another_method_passes_the_superclass_hooks_and_not_the_objects() {
    let (square, scope) = (Id::new(Square::default()), Scope::new());
    let _below = Hook::instead(method!(Square::area), |_, _| 0).on(&square).install().unwrap();
    let above = Hook::after(method!(Shape::area), |_, area| *area *= 10);
    let _above = above.within(&scope).install().unwrap();
    assert_eq!(scope.run(|| square.as_a_polygon().1), 110);
}

#[test]
fn an_inherited_class_method_has_a_typed_call() {
    assert_eq!(class_call!(Square::label(2)), "2 Square");
    assert_eq!((class_call!(Square::sides()), class_call!(Shape::sides())), (3, 0));
    let text = String::from("a b");
    assert_eq!(class_call!(Leaflet::first_word(&text)), "a");
}
