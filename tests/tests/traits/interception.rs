//! Hooks, guards and the tools, on the proxy of another crate's trait.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::{io, thread};

use objrt::prelude::*;
use objrt_tests::repos::{Memory, Repo, RepoProxy};
use objrt_tests::support::{Drops, note, notes};

use crate::watch;

fn repo() -> RepoProxy {
    RepoProxy::new(Memory::default())
}

#[objc_proxy(PriceProxy)]
trait Price {
    fn price(&self, item: &str) -> io::Result<usize>;
}

struct Shop<T>(T);

impl<T> Price for Shop<T> {
    fn price(&self, item: &str) -> io::Result<usize> {
        Ok(12 / item.len())
    }
}

#[test]
fn each_call_is_a_message_but_the_implementors_own_calls_are_not() {
    let mut repo = repo();
    let _watch = watch(&repo);
    let subject: &mut dyn Repo = &mut repo;
    assert_eq!((subject.put("a", 1), subject.get("a"), subject.has("a")), (1, Some(1), true));
    assert_eq!(notes(), ["put:value:", "get:", "has:"]);
}

#[test]
fn a_typed_hook_on_one_proxy_can_send_it_other_messages() {
    let (mut hooked, mut other) = (repo(), repo());
    let hook = Hook::new(method!(RepoProxy::put), |this, (key, value), next| {
        next.call((key, value + this.get(key).unwrap_or(0)))
    });
    let token = hook.on(&hooked).install().unwrap();
    for repo in [&mut hooked, &mut other] {
        repo.put("a", 2);
        repo.put("a", 3);
    }
    assert_eq!((hooked.get("a"), other.get("a")), (Some(5), Some(3)));
    drop(token);
    hooked.put("a", 1);
    assert_eq!(msg_send![hooked, get: "a" => Option<u32>], Some(1));
}

#[test]
fn a_guard_contains_the_implementors_panic() {
    let (shop, scope) = (PriceProxy::new(Shop(())), Scope::new());
    let guard = CrashGuard::new().catching_panics(Pointcut::tree(PriceProxy::class()));
    let _guard = guard.on_report(|report| note(report.to_string())).within(&scope).install();
    assert!(scope.run(|| shop.price("")).unwrap_err().to_string().contains("divide by zero"));
    let report = notes().remove(0);
    assert!(report.contains("-[PriceProxy price:]") && report.contains(file!()), "{report}");
    assert_eq!(shop.price("ab").unwrap(), 6);
}

#[test]
fn introspection_shows_the_trait() {
    let repo = repo();
    let _hook = Hook::before(method!(RepoProxy::get), |_, _| {}).on(&repo).label("mine").install();
    let text = repo.explain(sel!(get:)).to_string();
    assert!(text.contains("\"mine\"") && text.contains("runs -[RepoProxy get:], declared at"));
    assert!(text.contains("repos.rs"), "{text}");
    let class = Class::named("RepoProxy").unwrap();
    assert_eq!((class, repo.class()), (RepoProxy::class(), RepoProxy::class()));
    assert_eq!(class.doc(), "Keeps numbers by name.");
    assert_eq!(class.instance_method(sel!(get:)).unwrap().doc(), "The number under `key`.");
}

#[test]
fn the_log_shows_calls() {
    let repo = repo();
    let (_, events) = MessageLog::record(|| repo.has("a"));
    assert_eq!(
        Vec::from_iter(events.iter().map(ToString::to_string)),
        ["- RepoProxy RepoProxy has:"]
    );
}

#[test]
fn clones_share_one_object_across_threads_and_the_last_drops_the_implementor() {
    let drops = Drops::default();
    let shop = PriceProxy::new(Shop(drops.track()));
    let _free = Hook::instead(method!(PriceProxy::price), |_, _| Ok(0)).on(&shop).install();
    let clone = shop.clone();
    assert_eq!(thread::spawn(move || clone.price("a").unwrap()).join().unwrap(), 0);
    assert_eq!(drops.count(), 0);
    drop(shop);
    assert_eq!(drops.count(), 1);
}

#[test]
fn an_implementor_may_already_be_behind_a_pointer() {
    let shared: Arc<dyn Price + Send + Sync> = Arc::new(Shop(()));
    assert_eq!(PriceProxy::from_pointer(shared).price("abc").unwrap(), 4);
    let boxed: Box<dyn Repo> = Box::new(repo());
    assert_eq!(RepoProxy::from_pointer(boxed).put("a", 1), 1);
}

#[test]
fn an_unsendable_proxy_takes_any_implementor_and_local_hooks() {
    #[objc_proxy(TallyProxy, unsendable)]
    trait Tally {
        fn bump(&mut self) -> u8;
    }
    impl Tally for Rc<Cell<u8>> {
        fn bump(&mut self) -> u8 {
            self.replace(self.get() + 1)
        }
    }

    let count = Rc::new(Cell::new(5));
    let mut tally = TallyProxy::new(count.clone());
    let hook =
        Hook::new_local(method!(TallyProxy::bump), move |_, (), next| next.call(()) + count.get());
    let _hook = hook.on(&tally).install().unwrap();
    assert_eq!(tally.bump(), 11);

    let mock = Mock::<TallyProxy>::new();
    mock.expect(method!(TallyProxy::bump)).returns(3);
    assert_eq!(mock.proxy().bump(), 3);
}
