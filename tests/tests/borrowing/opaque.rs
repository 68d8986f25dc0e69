//! `impl Trait` in arguments and results.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use objrt::prelude::*;

trait Shape {
    fn area(&self) -> u32;
}

impl Shape for u32 {
    fn area(&self) -> u32 {
        self * self
    }
}

struct Key(u8);

#[objc_class]
#[derive(Default)]
struct List {
    items: Vec<String>,
    listener: Prop<Option<std::sync::Arc<dyn Fn() -> u8 + Send + Sync>>>,
}

#[objc_class]
impl List {
    fn has(&self, item: impl Into<String>) -> bool {
        self.items.contains(&item.into())
    }

    fn depth(&self, path: impl AsRef<Path>, key: impl AsRef<Key>) -> usize {
        path.as_ref().components().count() + usize::from(key.as_ref().0)
    }

    fn total<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> usize {
        texts.into_iter().map(str::len).sum()
    }

    fn sum(&self, numbers: impl Iterator<Item = u32>) -> u32 {
        numbers.sum()
    }

    fn run(
        &self,
        test: impl Fn(&str) -> bool,
        mut each: impl FnMut(&str),
        end: impl FnOnce() -> u8,
    ) -> u8 {
        self.items.iter().filter(|item| test(item)).for_each(|item| each(item));
        end()
    }

    fn listen(&self, listener: impl Fn() -> u8 + Send + Sync + 'static) {
        self.listener.set(Some(std::sync::Arc::new(listener)));
    }

    fn print(&self, value: impl Display, out: impl Write) {
        write!(out, "{value}").unwrap();
    }

    fn areas(&self, a: impl Shape, b: &impl Shape) -> u32 {
        a.area() + b.area()
    }

    fn all(&self) -> impl Iterator<Item = &str> {
        self.items.iter().map(String::as_str)
    }

    fn starting(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.all().filter(move |item| item.starts_with(prefix))
    }

    fn mapped(&self, map: impl Fn(&str) -> usize) -> impl Iterator<Item = usize> {
        self.all().map(map)
    }

    fn summary(&self) -> Option<impl Display + use<>> {
        self.items.first().cloned()
    }

    fn size(&self) -> impl Future<Output = usize> + Send {
        async { self.items.len() }
    }

    fn range(end: u8) -> impl Iterator<Item = u8> {
        0..end
    }

    async fn greet(&self, name: impl Into<String>) -> String {
        name.into() + &self.items[0]
    }
}

#[objc_category(Padding)]
impl List {
    fn padded(&self, pad: impl Into<char>) -> impl Display {
        format!("{}{}", pad.into(), self.items[0])
    }
}

#[objc_class(extends = List)]
struct Folded;

#[objc_class]
impl Folded {
    fn has(&self, item: impl Into<String>) -> bool {
        super.has(item.into().to_lowercase().as_str())
    }

    fn all(&self) -> impl Iterator<Item = &str> {
        super.all().skip(1)
    }
}

fn list() -> List {
    List { items: vec!["ab".into(), "b".into()], ..List::default() }
}

async fn exercise(list: &List) {
    assert!(list.has("b") && !list.has(String::new()));
    assert_eq!(list.depth("a/b", Box::new(Key(1))), 3);
    assert_eq!((list.total(["a", &String::from("bc")]), list.sum(1..4)), (3, 6));
    let (mut seen, last, mut out) = (Vec::new(), String::from("x"), Vec::new());
    assert_eq!(
        list.run(|item| item > "ab", |item| seen.push(item.len()), || last.into_bytes()[0]),
        b'x'
    );
    list.listen(|| 4);
    list.print(seen[0], &mut out);
    assert_eq!((out, list.listener.get().unwrap()(), list.areas(2, &3)), (b"1".to_vec(), 4, 13));
    assert_eq!(list.starting(&String::from("a")).collect::<Vec<_>>(), ["ab"]);
    assert_eq!(list.mapped(|item| item.len() + seen[0]).collect::<Vec<_>>(), [3, 2]);
    assert_eq!((list.summary().unwrap().to_string(), List::range(3).count()), ("ab".into(), 3));
    assert_eq!((list.size().await, list.greet("hi ").await), (2, "hi ab".into()));
    assert_eq!(list.padded(b'-').to_string(), "-ab");
}

#[tokio::test]
async fn each_kind_works_directly_and_under_a_hook() {
    let list = Id::new(list());
    exercise(&list).await;
    let _hook = Hook::matching(Pointcut::all(), |call| call.proceed()).on(&list).install();
    exercise(&list).await;
}

#[test]
fn an_override_takes_and_passes_on_impl_trait() {
    let list: Id<List> = Id::new(Folded { base: list() }).upcast();
    assert!(list.has("B"));
    assert_eq!(list.all().collect::<Vec<_>>(), ["b"]);
}

#[test]
fn the_message_has_the_concrete_types() {
    let list = Id::new(list());
    let hook = Hook::before(method!(List::has), |_, (item,): &mut (String,)| item.push('b'));
    let _hook = hook.on(&list).install().unwrap();
    assert!(msg_send![list, has: String::from("a") => bool]);
    assert_eq!(list.perform(sel!(has:), ["".into()]).unwrap().downcast_ref(), Some(&true));
    assert_eq!(msg_send![list, all => Box<dyn Iterator<Item = &str> + '_>].count(), 2);
}
