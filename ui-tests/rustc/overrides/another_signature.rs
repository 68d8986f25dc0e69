use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    pub fn greet(&self, other: &str) -> String { other.into() }
    fn private(&self, _times: u32) {}
    fn species() -> String { "human".into() }
    fn age(&self) -> u8 { 0 }
}

#[objc_class(extends = Person)]
#[derive(Default)]
struct Student;

#[objc_class]
impl Student {
    fn greet(&self, other: String) -> String { other } //~
    fn private(&self, _times: u64) {} //~
    fn species() -> &'static str { "student" } //~
    fn age() -> u8 { 0 } //~
}

fn main() {}
