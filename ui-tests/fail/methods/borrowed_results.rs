use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    #[export] //~
    fn scores(&self) -> &[u32] { &[] }
    fn digits(&self) -> Vec<impl Iterator<Item = u8>> { vec![0..10] } //~
    fn ages(&self) -> impl Iterator<Item = u8> + Clone { 0..10 } //~
    fn years(&self) -> impl IntoIterator<Item = u8> { [1, 2] } //~
}

fn main() {
    assert!(Id::new(Person::default()).scores().is_empty());
}
