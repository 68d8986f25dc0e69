use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn name(&self) -> &str { "Ann" } //~
    fn scores(&self) -> &[u32] { &[] } //~
    fn friend(&self) -> Option<&Person> { None } //~
    fn text(&self) -> std::borrow::Cow<'_, str> { "".into() } //~
}

fn main() {
    assert_eq!(Id::new(Person::default()).name(), "Ann");
}
