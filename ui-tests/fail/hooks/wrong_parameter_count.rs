use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[resolve_class_method]
    fn resolve(_cls: Class) -> bool { false } //~

    #[forwarding_target_for_selector]
    fn target(&self) -> Option<Id<Object>> { None } //~

    #[method_signature_for_selector]
    fn signature(&self, _sel: Sel, _strict: bool) -> Option<Signature> { None } //~

    #[load]
    fn load(_cls: Class) {} //~

    #[dealloc]
    fn dealloc(&self) -> bool { true } //~

    #[constructor]
    fn new() -> Id<Self> { Id::new(Self::default()) } //~
}

fn main() {}
