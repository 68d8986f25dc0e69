use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn first(&self) -> u8 { 1 }
    fn half(&self, x: ) -> u8 { 2 } //~
    fn last(&self) -> u8 { 3 }
    #[overrides]
    fn hash(&self, x) -> u64 { super.hash(x) + 1 } //~
    fn declared(&self, x: ); //~
}

#[objc_category(Manners)]
impl Person {
    fn bow(&self) {}
    pub fn nod(&self, x: ) -> u8 { 2 } //~
    fn wave(&self) {}
}

#[objc_protocol]
trait Named {
    fn given(&self);
    fn middle(&self, x: ) -> u8; //~
    fn family(&self, x: u8);
    fn of_class(x: ); //~
}

#[objc_class]
impl Named for Person {
    fn given(&self) {}
    fn middle(&self, x: u8) -> u8 { x }
    fn family(&self, x: ) {} //~
}

fn main() {
    let person = Id::new(Person::default());
    let _ = [person.first(), person.half(1), person.last(), person.nod(1), person.middle(1)];
    let _ = (method!(Person::first), method!(Person::last), method!(<dyn Named>::family));
    person.wave();
}
