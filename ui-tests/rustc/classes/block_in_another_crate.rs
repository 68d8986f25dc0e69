use objrt::prelude::*;
use objrt_ui_library::Shape;

#[objc_class] //~
impl Shape {} //~ //~ //~

fn main() {}
