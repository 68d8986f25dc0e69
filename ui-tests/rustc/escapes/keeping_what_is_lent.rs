use objrt::Next;
use objrt::prelude::*;

fn receiver(inv: &mut Invocation) -> &Object {
    inv.with_receiver(|receiver, _| receiver) //~
}

fn replaced_argument(inv: &mut Invocation) -> usize {
    let text = inv.arg::<str>(0).unwrap();
    inv.set_arg(0, "other").unwrap(); //~
    text.len()
}

fn replaced_target(inv: &mut Invocation) {
    let target = inv.target();
    inv.set_target(Id::new(Object::new())); //~
    target.description();
}

fn short_lived_argument(inv: &mut Invocation, text: &str) {
    inv.push_arg(text); //~
}

fn next(next: Next<'_, (), ()>) -> Next<'static, (), ()> {
    next //~
}

fn property(prop: &Prop<String>) -> &str {
    prop.with(|text| text.as_str()) //~
}

fn main() {}
