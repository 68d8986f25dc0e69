use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[selecter("eatMeal")] //~
    fn eat(&self) {}

    #[forwardInvocation] //~
    fn forward(&self, _inv: &mut Invocation) -> Result<(), SendError> { Ok(()) }

    #[initialise] //~
    fn initialize(_cls: Class) {}

    fn species(#[reciever] _cls: Class) {} //~
}

#[objc_class]
struct Doc {
    #[proprety] //~
    title: Prop<String>,
}

fn main() {}
