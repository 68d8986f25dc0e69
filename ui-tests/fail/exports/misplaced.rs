use objrt::prelude::*;

#[objc_protocol]
trait Job {
    #[export] //~
    fn run(&self);
}

#[objc_class]
struct Printer;

#[objc_class]
impl Printer {
    #[export] //~
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.set_default_result()
    }

    fn stop(&self, #[export(default)] _now: bool) {} //~
}

fn main() {}
