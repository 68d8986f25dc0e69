//! A class, a protocol and a category whose methods borrow.

#![allow(missing_docs, reason = "the tests that use them say what they are for")]

use std::borrow::Cow;
use std::fmt;

use objrt::prelude::*;

#[derive(Debug)]
pub struct Pen<'a> {
    pub lines: &'a mut Vec<String>,
}

#[objc_protocol]
pub trait Titled {
    fn title(&self) -> &str;

    fn sign(&self, pen: &mut Pen<'_>, times: usize) -> usize;

    fn words(&self) -> impl Iterator<Item = &str>;

    #[optional]
    fn subtitle(&self) -> Option<&str> {
        self.title().split_once(": ").map(|(_, rest)| rest)
    }
}

#[objc_class]
#[derive(Debug, Default)]
pub struct Page {
    pub text: String,
    pub children: Vec<Id<Page>>,
}

#[objc_class]
impl Page {
    #[constructor]
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn shown(&self) -> Cow<'_, str> {
        Cow::Borrowed(self.text())
    }

    pub fn draw(&self, pen: &mut Pen<'_>, prefix: &str) {
        pen.lines.push(format!("{prefix}{}", self.text()));
    }

    pub fn render(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.text())
    }

    pub fn walk(&self, visit: &mut dyn FnMut(&Page)) {
        visit(self);
        self.children.iter().for_each(|child| child.walk(visit));
    }

    pub fn collect<'s>(&'s self, texts: &mut Vec<&'s str>) {
        texts.push(self.text());
        self.children.iter().for_each(|child| child.collect(texts));
    }

    pub fn longer<'a>(&self, a: &'a str, b: &'a str) -> &'a str {
        if b.len() > a.len() { b } else { a }
    }

    pub fn first_word(text: &str) -> &str {
        text.split(' ').next().unwrap_or_default()
    }
}

#[objc_class]
impl Titled for Page {
    fn title(&self) -> &str {
        self.text().lines().next().unwrap_or_default()
    }

    fn sign(&self, pen: &mut Pen, times: usize) -> usize {
        pen.lines.extend(std::iter::repeat_n(self.title().to_owned(), times));
        pen.lines.len()
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(' ')
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.render(f)
    }
}

/// What `draw` writes with a new pen.
pub fn drawn(draw: impl FnOnce(&mut Pen<'_>)) -> Vec<String> {
    let mut lines = Vec::new();
    draw(&mut Pen { lines: &mut lines });
    lines
}
