use objrt::prelude::*;
use objrt_ui_library::Shape;

#[objc_class(extends = Shape)]
struct Square;

#[objc_class]
impl Square {
    fn area(&self) -> f32 { 1.0 } //~
    fn redraw(&self, _now: bool) {} //~
    fn corners() -> u8 { 4 } //~
    fn description(&self) -> &'static str { "square" } //~
}

#[objc_category(Scaling)]
impl Shape {
    fn area(&self, _scale: f64) -> f64 { 0.0 } //~
}

fn main() {}
