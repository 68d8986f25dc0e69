use objrt::prelude::*;

#[objc_class]
#[derive(Default)]
struct Page;

#[objc_class]
impl Page {
    fn text(&self) -> &'static str { "" }
    fn pick<'a>(&self, a: &'a str, _b: &str) -> &'a str { a }
}

#[objc_class(extends = Page)]
struct Draft {
    text: String,
}

#[objc_class]
impl Draft {
    fn text(&self) -> &str { &self.text } //~
    fn pick<'b>(&self, _a: &str, b: &'b str) -> &'b str { b } //~
}

fn main() {}
