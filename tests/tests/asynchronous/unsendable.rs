//! `async fn`s of a class that stays on one thread.

use std::cell::RefCell;
use std::rc::Rc;
use std::thread;

use objrt::LocalBoxFuture;
use objrt::prelude::*;
use objrt_tests::stores::{Disk, Store, pause};
use objrt_tests::support::{note, notes, panic_message};

use crate::{finish, hook_all};

#[objc_class(unsendable)]
#[derive(Default)]
struct View {
    lines: RefCell<Vec<Rc<str>>>,
}

#[objc_class]
impl View {
    async fn add(&self, line: Rc<str>) -> Rc<str> {
        pause().await;
        self.lines.borrow_mut().push(line.clone());
        line
    }

    #[export]
    async fn count(&self, text: &str) -> usize {
        self.add(text.into()).await;
        self.lines.borrow().len()
    }

    async fn find(&self, text: &str) -> Result<Rc<str>, SendError> {
        pause().await;
        Ok(self.lines.borrow().iter().find(|line| ***line == *text).expect("no line").clone())
    }
}

#[objc_class]
impl Store for View {
    async fn load(&self, key: &str) -> Result<usize, SendError> {
        let line = self.add(key.into()).await;
        pause().await;
        Ok(line.len())
    }

    async fn flush(&self) {}
}

#[objc_class(extends = View, unsendable)]
#[derive(Default)]
struct Label;

#[objc_class]
impl Label {
    async fn add(&self, line: Rc<str>) -> Rc<str> {
        super.add(line.to_uppercase().into()).await
    }
}

#[objc_class(extends = Disk, unsendable)]
#[derive(Default)]
struct LocalDisk {
    prefix: Rc<String>,
}

#[objc_class]
impl LocalDisk {
    async fn source(&self, suffix: String) -> String {
        let prefix = self.prefix.clone();
        format!("{}{prefix}?", super.source(suffix).await)
    }
}

#[test]
fn its_futures_hold_what_is_not_send() {
    let view: Id<View> = Id::new(Label::default()).upcast();
    let work: LocalBoxFuture<'static, _> = view.add("a".into());
    assert_eq!(&*finish(work), "A");
    assert_eq!(&*finish(view.find("A")).unwrap(), "A");
}

#[test]
fn it_adopts_a_protocol_and_overrides_a_sendable_ancestor() {
    let store: Id<dyn Store> = Id::new(View::default()).upcast();
    assert_eq!(finish(store.sum("a", "bc")), Ok(3));
    let disk: Id<Disk> = Id::new(LocalDisk::default()).upcast();
    assert_eq!(finish(disk.source("!".into())), "real!?");
}

#[test]
fn such_a_future_panics_on_another_thread() {
    let disk: Id<Disk> = Id::new(LocalDisk::default()).upcast();
    let work = disk.source(String::new());
    let message = thread::spawn(move || panic_message(|| finish(work))).join().unwrap();
    assert!(message.contains("unsendable"), "{message}");
}

#[test]
fn hooks_guards_and_mocks_take_them() {
    let (view, scope) = (Id::new(View::default()), Scope::new());
    let typed = Hook::new(method!(View::add), |this, (line,), next| {
        let this = this.retain();
        Box::pin(async move {
            next.call((line.clone(),)).await;
            note(this.lines.borrow().len().to_string());
            next.call((line,)).await
        })
    });
    let _typed = typed.on(&view).install().unwrap();
    let _untyped = hook_all(&view, |invocation| {
        invocation.continue_async(async |mut call| (call.proceed_cloned().await, pause().await).0)
    });
    assert_eq!(&*finish(view.add("a".into())), "a");
    assert_eq!(notes(), ["1"]);

    let guard = CrashGuard::new().catching_panics(Pointcut::tree(View::class()));
    let _guard = guard.on_report(|_| {}).within(&scope).install();
    assert!(finish(scope.wrap(view.find("b"))).is_err());

    let mock = Mock::of(View::default());
    mock.expect(method!(View::find)).resolving(|(text,)| Ok(text.into()));
    assert_eq!(&*finish(mock.find("c")).unwrap(), "c");
}

#[test]
fn its_export_runs_only_on_its_thread() {
    let view = Id::new(View::default());
    let count = || view.perform_json_async("count", serde_json::json!(["a"]));
    assert_eq!(finish(count()).unwrap(), 1);
    let work = count();
    assert!(thread::spawn(move || finish(work)).join().unwrap().is_err());
}

#[test]
fn its_export_returns_a_hooks_refusal() {
    let view = Id::new(View::default());
    let _deny = hook_all(&view, |_| Err(SendError::other("denied")));
    let outcome = finish(view.perform_json_async("count", serde_json::json!(["a"])));
    assert_eq!(outcome.unwrap_err().to_string(), "denied");
}
