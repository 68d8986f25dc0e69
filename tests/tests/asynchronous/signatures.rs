//! What an `async fn` can take and return.

use std::borrow::Cow;
use std::fmt::Display;

use objrt::prelude::*;
use objrt::{BoxFuture, MethodFuture};
use objrt_tests::stores::{Disk, Store, Tx, pause};
use objrt_tests::support::instance;

use crate::{disk, finish, hook_all};

#[objc_class]
#[derive(Default)]
struct Index;

#[objc_class]
impl Index {
    async fn mixed(&self, a: Option<&str>, b: Cow<'_, str>, c: &[&str], d: u8) -> String {
        pause().await;
        format!("{a:?} {b} {c:?} {d}")
    }

    async fn first<'a>(&self, text: &'a str, separator: &str) -> Option<&'a str> {
        text.split(separator).next()
    }

    #[allow(clippy::needless_lifetimes, reason = "the names are what is tested")]
    async fn named<'a, 'b>(&self, a: &'a str, b: &'b mut Vec<u8>) {
        b.extend(a.bytes());
    }

    async fn keep<'a>(&self, word: &'a str, kept: &mut Vec<&'a str>, tx: Option<&mut Tx<'_>>) {
        kept.push(word);
        tx.into_iter().for_each(|tx| tx.0.push("keep"));
    }

    fn boxed<'life0, 'life1, 'async_trait>(
        &'life0 self,
        text: &'life1 str,
    ) -> BoxFuture<'async_trait, usize>
    where
        'life0: 'async_trait,
        'life1: 'async_trait,
        Self: 'async_trait,
    {
        Box::pin(async move { text.len() })
    }

    async fn show(&self, item: &(dyn Display + Sync), name: impl Into<String>) -> String {
        pause().await;
        format!("{}={item}", name.into())
    }

    async fn each(&self, path: impl AsRef<str> + Send, mut visit: impl FnMut(char) + Send) {
        pause().await;
        path.as_ref().chars().for_each(&mut visit);
    }

    async fn tagged(&self, tag: &str, text: impl Into<String>, then: impl Fn() + Send + 'static) {
        then();
        assert_eq!(tag, text.into());
    }

    async fn evens(&self, limit: &u8) -> impl Iterator<Item = u8> {
        (0..*limit).step_by(2)
    }

    async fn words<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        text.split(',')
    }

    async fn position<'a>(&self, words: &'a [&'a str], word: &str) -> Option<usize> {
        words.iter().position(|own| *own == word)
    }

    async fn total(
        &self,
        first: impl Future<Output = usize> + Send,
        rest: impl IntoIterator<Item = usize> + Send,
    ) -> usize {
        let mut total = first.await;
        for next in rest {
            pause().await;
            total += next;
        }
        total
    }

    #[export]
    async fn join(&self, words: &[String], separator: Option<&str>, times: usize) -> String {
        pause().await;
        words.join(separator.unwrap_or(" ")).repeat(times)
    }

    fn outliving<'a>(&self, _: &'a str) -> BoxFuture<'static, &'a str> {
        Box::pin(async { "" })
    }

    async fn trim(text: &str) -> &str {
        text.trim()
    }

    async fn lookup(&self, key: &str) -> &str {
        if key.is_empty() { "" } else { "found" }
    }

    fn aliased<'a>(&self, text: &'a str) -> Reply<'a, usize> {
        Box::pin(async { text.len() })
    }
}

type Reply<'a, T> = BoxFuture<'a, T>;

#[objc_class(extends = Index)]
#[derive(Default)]
struct Layer {
    inner: Option<Id<Index>>,
}

#[objc_class]
impl Layer {
    async fn lookup(&self, key: &str) -> &str {
        match &self.inner {
            Some(inner) => inner.lookup(key).await,
            None => super.lookup(key).await,
        }
    }

    async fn first<'a>(&self, text: &'a str, separator: &str) -> Option<&'a str> {
        super.first(text, separator).await
    }
}

#[objc_category(Counting)]
impl Disk {
    async fn count(&self, keys: &[String]) -> usize {
        keys.len()
    }
}

#[objc_class(extends = Disk)]
#[derive(Default)]
struct Cache;

#[objc_class]
impl Cache {
    async fn load(&self, key: &str) -> Result<usize, SendError> {
        Ok(super.load(&format!("{key}!")).await? * 10)
    }

    async fn write(&self, tx: &mut Tx<'_>, count: &mut u32) -> usize {
        super.write(tx, count).await + super.write(tx, count).await + super.name().await.len()
    }
}

#[objc_class]
struct Shelf<T: Clone + Send + Sync> {
    item: T,
}

#[objc_class]
impl<T: Clone + Send + Sync> Shelf<T> {
    async fn pair(&self, other: &T) -> [T; 2] {
        pause().await;
        [self.item.clone(), other.clone()]
    }
}

fn check_signatures(index: &Index) {
    let (text, mut bytes, mut seen) = (String::from("a,b"), Vec::new(), String::new());
    let mixed = finish(index.mixed(Some(&text), Cow::Borrowed(&text), &[&text], 1));
    assert_eq!(mixed, r#"Some("a,b") a,b ["a,b"] 1"#);
    assert_eq!(finish(index.first(&text, ",")), Some("a"));
    finish(index.named(&text, &mut bytes));
    assert_eq!(bytes, b"a,b");
    let (mut kept, mut log) = (Vec::new(), Vec::new());
    finish(index.keep(&text, &mut kept, Some(&mut Tx(&mut log))));
    finish(index.keep("c", &mut kept, None));
    assert_eq!(kept, ["a,b", "c"]);
    assert_eq!(finish(index.show(&text, "n")), "n=a,b");
    finish(index.each(&text, |letter| seen.push(letter)));
    assert_eq!(seen, text);
    finish(index.tagged(&text, "a,b", || {}));
    assert_eq!(finish(index.evens(&5)).collect::<Vec<_>>(), [0, 2, 4]);
    assert_eq!(finish(index.words(&text)).collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(finish(index.position(&["", &text], &text)), Some(1));
    assert_eq!(finish(index.total(async { text.len() }, kept.iter().map(|word| word.len()))), 7);
    assert_eq!(finish(Index::trim(&format!(" {text}"))), text);
}

fn awaiting(invocation: &mut Invocation) -> Result<(), SendError> {
    assert!(invocation.is_async(), "{invocation}");
    invocation.continue_async(async |mut call| {
        pause().await;
        let output = call.proceed().await;
        pause().await;
        output
    })
}

#[test]
fn arguments_and_outputs_borrow() {
    check_signatures(&Id::new(Index::default()));
}

#[test]
fn an_untyped_hook_awaits_every_signature() {
    let (index, disk) = (Id::new(Index::default()), disk());
    let _hooks = [hook_all(&index, awaiting), hook_all(&disk, awaiting)];
    check_signatures(&index);
    let (mut log, mut count) = (Vec::new(), 0);
    assert_eq!(finish(disk.write(&mut Tx(&mut log), &mut count)), 1);
    assert_eq!((count, finish(disk.name())), (1, "disk"));
    assert_eq!(finish(disk.count(&["a".into()])), 1);
    assert_eq!(finish(disk.sum("a", "bc")), Ok(3));
}

#[test]
fn a_transaction_outlives_each_future_that_borrows_it() {
    let (disk, mut log, mut count) = (disk(), Vec::new(), 0);
    let mut tx = Tx(&mut log);
    assert_eq!(finish(disk.write(&mut tx, &mut count)), 1);
    assert_eq!(finish(disk.write(&mut tx, &mut count)), 2);
    assert_eq!((tx.0.len(), count), (2, 2));
}

#[test]
fn an_override_in_another_crate_borrows_and_calls_super() {
    let cache: Id<Disk> = Id::new(Cache::default()).upcast();
    let (mut log, mut count) = (Vec::new(), 0);
    assert_eq!(finish(cache.write(&mut Tx(&mut log), &mut count)), 3);
    assert_eq!(finish(cache.upcast::<dyn Store>().sum("a", "bc")), Ok(50));
}

#[test]
fn a_generic_class_has_them() {
    let shelf = Id::new(Shelf { base: Object::new(), item: 1_u8 });
    assert_eq!(finish(shelf.pair(&2)), [1, 2]);
    let _hook = hook_all(&shelf, awaiting);
    assert_eq!(finish(shelf.pair(&3)), [1, 3]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn the_future_is_send_and_retains_its_receiver() {
    let task = tokio::spawn(async {
        let key = String::from("key");
        let work: BoxFuture<'_, _> = disk().upcast::<dyn Store>().load(&key);
        work.await
    });
    assert_eq!(task.await.unwrap(), Ok(3));
    let owned: MethodFuture<String> = disk().source("!".into());
    assert_eq!(tokio::spawn(owned).await.unwrap(), "real!");
}

#[test]
fn it_is_sent_by_selector_and_replaced_by_a_closure() {
    let class = ClassBuilder::new("ClosureDisk", Disk::class()).register().unwrap();
    let (disk, key) = (instance(class), String::from("key"));
    let load = || {
        finish(msg_send![disk, load: &*key as &'a str => BoxFuture<'a, Result<usize, SendError>>])
    };
    assert_eq!(load(), Ok(3));
    let double =
        imp!(for<'a> |_: &Disk, key: &'a str| -> BoxFuture<'a, Result<usize, SendError>> {
            Box::pin(async move { Ok(2 * key.len()) })
        });
    class.add_method(sel!(load:), double).unwrap();
    assert_eq!(load(), Ok(6));
}

#[test]
fn a_method_with_named_lifetimes_has_its_plain_name() {
    assert_eq!(Index::class().instance_method(sel!(named:b:)).unwrap().name(), Some("named"));
}

#[test]
fn an_export_borrows_from_its_json() {
    let index = Id::new(Index::default());
    let call = |args| finish(index.perform_json_async("join", args));
    assert_eq!(call(serde_json::json!({"words": ["a", "b"], "times": 2})).unwrap(), "a ba b");
    let _hook = hook_all(&index, awaiting);
    assert_eq!(call(serde_json::json!([["a", "b"], "-", 1])).unwrap(), "a-b");
}

#[test]
fn no_hook_keeps_a_borrow_in_a_future_that_outlives_it() {
    let index = Id::new(Index::default());
    let _hook = hook_all(&index, |invocation| {
        assert!(invocation.continue_async(async |mut call| call.proceed().await).is_err());
        invocation.proceed()
    });
    assert_eq!(finish(index.outliving("a")), "");
}

#[test]
fn a_hook_awaits_what_async_trait_writes() {
    let index = Id::new(Index::default());
    let _hook = hook_all(&index, |invocation| {
        invocation.continue_async(async |mut call| call.proceed().await)
    });
    assert_eq!(finish(index.boxed(&String::from("ab"))), 2);
}

#[test]
fn a_borrowed_output_is_passed_on_from_super_or_another_object() {
    let inner = Id::new(Layer::default()).upcast();
    let outer: Id<Index> = Id::new(Layer { inner: Some(inner), ..Layer::default() }).upcast();
    let text = String::from("a,b");
    assert_eq!(finish(outer.lookup(&text)), "found");
    assert_eq!(finish(outer.first(&text, ",")), Some("a"));
}

#[test]
fn a_future_is_known_under_any_alias() {
    let index = Id::new(Index::default());
    let _hook = hook_all(&index, |invocation| {
        assert!(invocation.result_type().is_some_and(|ty| ty.is_future()));
        invocation.proceed()
    });
    assert_eq!(finish(index.aliased(&String::from("abc"))), 3);
}
