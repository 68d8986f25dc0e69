//! What answers for a method answers for an `async fn`.

use objrt::prelude::*;
use objrt::{CrashReport, MethodFuture, Token};
use objrt_tests::stores::{Disk, Store, pause};
use objrt_tests::support::{note, notes, panic_message};
use serde_json::json;

use crate::{disk, finish, hook_all};

#[objc_class]
struct Shop {
    disk: Id<Disk>,
}

#[objc_class]
impl Shop {
    async fn price(&self, item: &str) -> usize {
        pause().await;
        assert!(item != "free", "no price");
        self.disk.load(item).await.unwrap_or(0)
    }

    async fn checkout(&self, item: &str) -> Result<usize, String> {
        let price = self.price(item).await;
        note("charged");
        Ok(price)
    }

    #[export]
    async fn close(&self) {
        pause().await;
        panic!("stuck");
    }

    async fn partner(&self, name: &str) -> Id<Disk>;

    async fn motto(&self) -> Option<&str>;
}

fn shop() -> Id<Shop> {
    Id::new(Shop { base: Object::new(), disk: disk() })
}

fn guard(customize: impl FnOnce(CrashGuard) -> CrashGuard) -> (Scope, Token) {
    let (scope, shops) = (Scope::new(), Pointcut::tree(Shop::class()));
    let report = |report: &CrashReport| note(format!("{}: {}", report.selector(), report.cause()));
    let guard = customize(CrashGuard::new().catching_panics(shops).on_report(report));
    let token = guard.within(&scope).install();
    (scope, token)
}

#[test]
fn a_hook_sets_an_error_or_a_default() {
    let disk = disk();
    let _hook = hook_all(&disk, |invocation| {
        invocation
            .set_error_result(SendError::other("denied"))
            .or_else(|_| invocation.set_default_result())
    });
    assert_eq!(finish(disk.load("k")), Err(SendError::other("denied")));
    assert_eq!((finish(disk.name()), finish(disk.source("!".into()))), ("", String::new()));
}

#[test]
fn a_dead_proxy_and_none_say_that_nothing_happened() {
    let store = Id::new(WeakProxy::new(&disk())).assume_protocol::<dyn Store>();
    assert!(matches!(finish(store.load("k")), Err(SendError::NoReceiver { .. })));
    finish(store.flush());
    assert_eq!(finish(msg_send![None::<Id<Disk>>, size => MethodFuture<u8>]), 0);
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn a_lenient_mock_gives_defaults() {
    let disk = Mock::of(Disk::default()).lenient();
    finish(disk.flush());
    assert_eq!(finish(disk.name()), "");
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn a_guard_answers_a_missing_method_but_makes_up_no_object() {
    let (shop, (scope, _guard)) = (shop(), guard(CrashGuard::with_defaults));
    assert_eq!(finish(scope.wrap(shop.motto())), None);
    assert!(panic_message(|| finish(scope.wrap(shop.partner("p")))).contains("unrecognized"));
}

#[test]
fn a_panic_in_a_poll_becomes_the_nearest_error() {
    let (shop, (scope, _guard)) = (shop(), guard(|guard| guard));
    let error = "-[Shop checkout:] panicked: no price";
    assert_eq!(finish(scope.wrap(shop.checkout("free"))), Err(error.into()));
    assert_eq!(notes(), [format!("checkout:: {error}")]);
    assert_eq!(finish(scope.wrap(shop.checkout("tea"))), Ok(3));
}

#[test]
fn with_no_error_to_give_it_is_reported_and_goes_on() {
    let (shop, (scope, _guard)) = (shop(), guard(|guard| guard));
    assert_eq!(panic_message(|| finish(scope.wrap(shop.price("free")))), "no price");
    finish(scope.wrap(shop.close()));
    let outcome = finish(scope.wrap(shop.perform_json_async("close", json!([]))));
    assert!(matches!(outcome, Err(SendError::Call(_))));
    assert_eq!(notes().len(), 3);
}

#[test]
fn a_fallback_is_awaited() {
    let fallback =
        |guard: CrashGuard| guard.with_fallback(method!(Shop::price), |_| Box::pin(async { 9 }));
    let (shop, (scope, _guard)) = (shop(), guard(fallback));
    assert_eq!(finish(scope.wrap(shop.checkout("free"))), Ok(9));
}

#[test]
fn a_refusal_inside_a_future_is_no_crash() {
    let (shop, (scope, _guard)) = (shop(), guard(CrashGuard::with_defaults));
    let _deny = hook_all(&shop.disk, |invocation| {
        invocation.continue_async(async |_| (pause().await, Err(SendError::other("denied"))).1)
    });
    assert_eq!(panic_message(|| finish(scope.wrap(shop.checkout("tea")))), "denied");
    assert_eq!(notes(), [""; 0]);
}
