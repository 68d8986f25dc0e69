use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[selector("")] //~
    fn empty(&self) {}

    #[selector("eat meal")] //~
    fn spaced(&self) {}

    #[selector("note:level")] //~
    fn note(&self, _text: &str, _level: u8) {}

    #[selector(eatMeal)] //~
    fn unquoted(&self) {}

    #[selector = "sleep"] //~
    fn assigned(&self) {}

    fn walk(&self, _steps: u32, (_x, _y): (i32, i32)) {} //~
}

fn main() {}
