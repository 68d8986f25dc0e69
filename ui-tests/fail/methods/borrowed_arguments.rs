use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Person;

#[objc_class]
impl Person {
    fn invite(&self, _names: Vec<&str>) {} //~
    fn fill(&self, _out: Option<&mut u32>) {} //~
    async fn fetch(&self, _url: &str) {} //~
}

fn main() {}
