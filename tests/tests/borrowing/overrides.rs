//! Overriding, `super` and protocols, across a crate boundary.

use std::borrow::Cow;
use std::fmt;

use objrt::prelude::*;
use objrt_tests::pages::{Page, Pen, Titled, drawn};

use crate::page;

type Canvas<'a> = Pen<'a>;

#[objc_class(extends = Page)]
struct Trimmed;

// Each signature is spelled otherwise than the one that it overrides.
#[objc_class]
#[allow(mismatched_lifetime_syntaxes, clippy::needless_lifetimes)]
impl Trimmed {
    fn text<'s>(&'s self) -> &'s str {
        super.text().trim()
    }

    fn shown(&self) -> Cow<str> {
        super.shown().to_uppercase().into()
    }

    fn draw(&self, canvas: &mut Canvas, _: &str) {
        super.draw(canvas, "> ");
    }

    fn render<'f>(&self, f: &mut fmt::Formatter<'f>) -> fmt::Result {
        write!(f, "[{}]", super.text())
    }

    fn walk(&self, visit: &mut (dyn FnMut(&Page) + '_)) {
        super.walk(&mut |page| visit(page));
    }

    fn collect<'x>(&'x self, texts: &mut Vec<&'x str>) {
        super.collect(texts);
        texts.push(&self.text);
    }

    fn title(&self) -> &str {
        &super.title()[1..]
    }
}

fn trimmed(text: &str) -> Id<Page> {
    Id::new(Trimmed { base: Page::new(text) }).upcast()
}

#[test]
fn an_override_borrows_through_super() {
    let root = Id::new(Page { children: vec![trimmed(" a ")], ..Page::new("root") });
    for _cold_then_warm in 0..2 {
        let child = &root.children[0];
        assert_eq!((child.text(), &*child.shown(), &*Page::to_string(child)), ("a", "A", "[ a ]"));
        assert_eq!(drawn(|pen| root.walk(&mut |page| page.draw(pen, "- "))), ["- root", "> a"]);
        let mut texts = Vec::new();
        root.collect(&mut texts);
        assert_eq!(texts, ["root", "a", " a "]);
    }
}

#[test]
fn a_protocol_lends_and_borrows() {
    let titled: Id<dyn Titled> = page("one: two").upcast();
    assert_eq!((titled.title(), titled.subtitle()), ("one: two", Some("two")));
    assert_eq!(titled.words().collect::<Vec<_>>(), ["one:", "two"]);
    assert_eq!(drawn(|pen| assert_eq!(titled.sign(pen, 2), 2)), ["one: two"; 2]);
    assert_eq!(trimmed("xyz").upcast::<dyn Titled>().title(), "yz");
}

#[test]
fn a_class_method_borrows_from_its_argument() {
    let text = String::from("first second");
    assert_eq!(Page::first_word(&text), "first");
    let class = Trimmed::class();
    assert_eq!(msg_send![class, first_word: &*text as &'a str => &'a str], "first");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_borrowed_result_is_held_across_an_await() {
    let page = trimmed(" held ");
    let task = tokio::spawn(async move {
        let text = page.text();
        tokio::task::yield_now().await;
        text.len() + msg_send![page, text => &str].len()
    });
    assert_eq!(task.await.unwrap(), 8);
}
