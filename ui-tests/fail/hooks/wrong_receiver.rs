use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[resolve_instance_method]
    fn resolve(&self, _sel: Sel) -> bool { false } //~

    #[initialize]
    fn initialize() {} //~

    #[forward_invocation]
    fn forward(_inv: &mut Invocation) -> Result<(), SendError> { Ok(()) } //~

    #[does_not_recognize_selector]
    fn unknown(&mut self, _sel: Sel) {} //~

    #[dealloc]
    fn dealloc(&mut self) {} //~

    #[load]
    fn load(&self) {} //~

    #[constructor]
    fn new(&self) -> Self { Self::default() } //~
}

fn main() {}
