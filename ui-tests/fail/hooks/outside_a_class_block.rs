use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

impl Person {
    #[forward_invocation] //~
    fn forward(&self, _inv: &mut Invocation) -> Result<(), SendError> {
        Ok(())
    }
}

#[load] //~
fn load() {}

trait Store {
    #[optional] //~
    fn flush(&self);
}

fn main() {
    load();
}
