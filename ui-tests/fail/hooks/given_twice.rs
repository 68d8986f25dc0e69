use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[initialize]
    fn first(_cls: Class) {}

    #[initialize]
    fn second(_cls: Class) {} //~

    #[dealloc]
    fn close(&self) {}

    #[dealloc] //~
    fn flush(&self) {}

    #[resolve_instance_method]
    #[resolve_class_method] //~
    fn resolve(_cls: Class, _sel: Sel) -> bool { false }
}

fn main() {}
