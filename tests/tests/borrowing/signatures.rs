//! Each kind of signature compiles, and gives the same result directly, cached and under a hook.

use std::any::Any;
use std::borrow::Cow;
use std::cell::{Ref, RefCell};
use std::collections::HashMap;
use std::error::Error;
use std::fmt::{self, Display, Write as _};
use std::pin::Pin;
use std::slice::Iter;

use objrt::modes::{Instance, Own};
use objrt::prelude::*;
use objrt::{MethodRef, modes};
use objrt_tests::pages::{Pen, drawn};

type Words<'a> = Vec<&'a str>;

struct Two<'a, 'b>(&'a mut Vec<&'b str>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Point(i32);

#[objc_class]
#[derive(Default)]
struct Shelf {
    names: Vec<String>,
}

#[objc_class]
#[allow(mismatched_lifetime_syntaxes, reason = "hidden lifetimes are the subject")]
impl Shelf {
    fn slice(&self) -> &[String] {
        &self.names
    }

    fn find(&self, prefix: &str) -> Option<&str> {
        self.names.iter().find(|name| name.starts_with(prefix)).map(String::as_str)
    }

    fn halves(&self) -> (&str, &str) {
        self.names[0].split_at(1)
    }

    fn hidden_result(&self) -> Iter<String> {
        self.names.iter()
    }

    fn aliased(&self) -> Words {
        self.names.iter().map(String::as_str).collect()
    }

    fn itself(&self) -> &Self {
        self
    }

    fn checked(&self, at: usize) -> Result<&str, Box<dyn Error + '_>> {
        Ok(self.names.get(at).ok_or("no such name")?)
    }

    fn join(&self, parts: &[&str], pairs: &HashMap<&str, &str>) -> String {
        parts.iter().map(|part| pairs[part]).collect()
    }

    fn two_hidden(&self, pen: &mut Pen, text: Cow<str>, point: Point) {
        pen.lines.push(format!("{text}{}", point.0));
    }

    fn push<'a>(&self, word: &'a str, words: &mut Words<'a>) {
        words.push(word);
    }

    fn nested<'b>(&self, two: Two<'_, 'b>, word: &'b str) {
        two.0.push(word);
    }

    fn four<'a, 'b, 'c>(
        &self,
        lists: (&mut Words<'a>, &'a str),
        b: &'b str,
        c: &'c str,
    ) -> (&'b str, &'c str) {
        lists.0.push(lists.1);
        (b, c)
    }

    fn fill(&self, slot: Option<&mut usize>) {
        if let Some(slot) = slot {
            *slot = self.names.len();
        }
    }

    fn show(&self, value: &dyn Display, out: &mut (dyn fmt::Write + Send)) -> fmt::Result {
        write!(out, "{value}")
    }

    fn count(&self, items: &mut dyn Iterator<Item = &str>) -> usize {
        items.count()
    }

    fn each<'s>(&'s self, visit: &mut dyn FnMut(&'s str)) {
        self.names.iter().for_each(|name| visit(name));
    }

    fn once(&self, make: Box<dyn FnOnce(&str) -> String + '_>) -> String {
        make(&self.names[0])
    }

    fn is_number(&self, value: &dyn Any) -> bool {
        value.is::<u8>()
    }

    fn log(&self, text: fmt::Arguments<'_>) -> String {
        text.to_string()
    }

    fn later<'s, 't, 'f>(
        &'s self,
        text: &'t str,
    ) -> Pin<Box<dyn Future<Output = usize> + Send + 'f>>
    where
        's: 'f,
        't: 'f,
        Self: 'f,
    {
        Box::pin(async move { text.len() + self.names.len() })
    }

    fn later_with<'s, 'p, 'q, 'f>(
        &'s self,
        pen: &'p mut Two<'q, 'q>,
    ) -> Pin<Box<dyn Future<Output = ()> + Send + 'f>>
    where
        's: 'f,
        'p: 'f,
        'q: 'f,
        Self: Sync + 'f,
    {
        Box::pin(async move { pen.0.push("later") })
    }

    fn outliving<'s, 'a: 's>(&'s self, text: &'a str) -> &'a str {
        text
    }

    fn moved(&self, point: Point, by: &Point) -> Point {
        Point(point.0 + by.0)
    }
}

#[objc_category(Initials)]
impl Shelf {
    fn initial(&self) -> &str {
        self.halves().0
    }
}

#[objc_class(extends = Shelf)]
struct Hooked;

fn shelf() -> Shelf {
    Shelf { names: vec!["ann".into(), "bob".into()], ..Shelf::default() }
}

fn exercise(shelf: &Shelf) {
    let local = String::from("local");
    assert_eq!(shelf.slice(), ["ann", "bob"]);
    let found = shelf.find(&String::from("b"));
    assert_eq!((found, shelf.halves(), shelf.initial()), (Some("bob"), ("a", "nn"), "a"));
    assert_eq!((shelf.hidden_result().count(), shelf.aliased()), (2, vec!["ann", "bob"]));
    assert!(std::ptr::eq(shelf.itself(), shelf));
    assert_eq!(shelf.checked(2).unwrap_err().to_string(), "no such name");
    assert_eq!(shelf.join(&[&local], &HashMap::from([(&*local, "x")])), "x");
    assert_eq!(drawn(|pen| shelf.two_hidden(pen, Cow::from(&local), Point(1))), ["local1"]);

    let mut words = Vec::new();
    shelf.push(&local, &mut words);
    shelf.nested(Two(&mut words), &local[1..]);
    assert_eq!(shelf.four((&mut words, &local[2..]), "b", &local), ("b", "local"));
    shelf.each(&mut |name| words.push(name));
    assert_eq!(words, ["local", "ocal", "cal", "ann", "bob"]);

    let (mut count, mut text) = (0, String::new());
    shelf.fill(Some(&mut count));
    shelf.show(&format_args!("{count}"), &mut text).unwrap();
    write!(text, "{}", shelf.count(&mut local.split('c'))).unwrap();
    assert_eq!(text, "22");
    assert_eq!(shelf.once(Box::new(|name| format!("{name}{local}"))), "annlocal");
    assert!(shelf.is_number(&1_u8));
    assert_eq!(shelf.log(format_args!("{local}!")), "local!");
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    assert_eq!(runtime.block_on(shelf.later(&local)), 7);
    let mut words = Vec::new();
    runtime.block_on(shelf.later_with(&mut Two(&mut words)));
    assert_eq!(shelf.outliving(&local), "local");
    assert_eq!(shelf.moved(Point(1), &Point(2)), Point(3));
}

#[test]
fn every_signature_works_directly() {
    exercise(&Id::new(shelf()));
}

#[test]
fn every_signature_passes_an_untyped_hook() {
    let shelf = Id::new(Hooked { base: shelf() });
    let _hook = Hook::matching(Pointcut::tree(Hooked::class()), |call| call.proceed()).install();
    exercise(&shelf);
    exercise(&shelf);
}

#[test]
fn a_type_that_could_hide_a_lifetime_and_does_not_is_an_ordinary_one() {
    let _: MethodRef<Shelf, Instance, (Own<Point>, modes::Ref<Point>), Point> =
        method!(Shelf::moved);
    let _: MethodRef<Shelf, Instance, (modes::Ref<dyn Any>,), bool> = method!(Shelf::is_number);
    let shelf = Id::new(shelf());
    assert_eq!(msg_send![shelf, moved: Point(1), by: &Point(1) => Point], Point(2));
    let moved = shelf.perform(sel!(moved:by:), [Value::new(Point(1)), Value::new(Point(4))]);
    assert_eq!(moved.unwrap().downcast_ref::<Point>(), Some(&Point(5)));
}

#[test]
fn a_signature_shows_its_borrows() {
    let signature = method!(Shelf::find).signature();
    assert_eq!(signature.to_string(), "fn(&str) -> Option<&str>");
    assert!(signature.result().unwrap().is_borrowing());
    assert!(!signature.params().unwrap()[0].ty().is_borrowing());
}

#[objc_class(unsendable)]
#[derive(Default)]
struct Notebook {
    lines: RefCell<Vec<String>>,
}

#[objc_class]
impl Notebook {
    fn lines(&self) -> Ref<'_, Vec<String>> {
        self.lines.borrow()
    }
}

#[test]
fn an_unsendable_class_lends_a_guard_which_drops_once() {
    let notebook = Id::new(Notebook::default());
    let _hook = Hook::matching(Pointcut::all(), |call| call.proceed()).on(&notebook).install();
    let lines = notebook.lines();
    assert!(notebook.lines.try_borrow_mut().is_err());
    drop(lines);
    assert!(notebook.lines.try_borrow_mut().is_ok());
}
