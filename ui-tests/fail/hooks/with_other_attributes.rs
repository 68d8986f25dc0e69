use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[does_not_recognize_selector]
    #[selector("unknown:")] //~
    fn unknown(&self, _sel: Sel) {}

    #[initialize]
    #[overrides] //~
    fn initialize(_cls: Class) {}

    #[load(early)] //~
    fn load() {}

    #[dealloc]
    #[selector("dealloc")] //~
    fn dealloc(&self) {}

    #[resolve_class_method]
    fn resolve(cls: Class, sel: Sel) -> bool; //~
}

fn main() {}
