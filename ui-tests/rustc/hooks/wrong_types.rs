use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[resolve_instance_method]
    fn resolve(_cls: Class, _name: &str) -> bool { false } //~

    #[resolve_class_method]
    fn resolve_class(_cls: Class, _sel: Sel) {} //~

    #[forwarding_target_for_selector]
    fn target(&self, _sel: Sel) -> Option<Id<Person>> { None } //~

    #[method_signature_for_selector]
    fn signature(&self, _sel: Sel) -> Option<String> { None } //~

    #[forward_invocation]
    fn forward(&self, _inv: &Invocation) -> Result<(), SendError> { Ok(()) } //~

    #[does_not_recognize_selector]
    fn unknown(&self, _sel: Sel) -> bool { true } //~

    #[initialize]
    fn initialize(_cls: Class) -> bool { true } //~
}

fn main() {}
