//! `async fn` methods, under tokio.

use objrt::MethodFuture;
use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, note, notes};
use serde_json::json;
use tokio::task::yield_now;

use crate::refusal;

#[objc_protocol]
trait Source {
    async fn size(&self, path: String) -> usize;
}

#[objc_class]
#[derive(Default)]
struct Fetcher {
    _alive: Tracked,
}

#[objc_class]
impl Fetcher {
    #[export]
    async fn fetch(&self, path: String, tries: u8) -> String {
        note("start");
        yield_now().await;
        note("end");
        format!("{path}x{tries}")
    }

    #[export]
    fn is_ready(&self) -> bool {
        true
    }

    async fn scheme(#[receiver] class: Class) -> String {
        yield_now().await;
        class.name().to_lowercase()
    }
}

#[objc_class]
impl Source for Fetcher {
    async fn size(&self, path: String) -> usize {
        self.fetch(path, 1).await.len()
    }
}

#[objc_class(extends = Fetcher)]
#[derive(Default)]
struct CachingFetcher;

#[objc_class]
impl CachingFetcher {
    async fn fetch(&self, path: String, tries: u8) -> String {
        format!("cached {}", super.fetch(path, tries).await)
    }
}

#[objc_class]
struct Relay {
    fetcher: Id<Fetcher>,
}

#[objc_class]
impl Relay {
    #[export]
    async fn fetch(&self, path: String, tries: u8) -> String;

    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        invocation.invoke_with_target(&self.fetcher)
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn the_future_can_be_spawned_and_keeps_the_receiver_alive() {
    let drops = Drops::default();
    let work = Id::new(Fetcher { base: Object::new(), _alive: drops.track() }).fetch("a".into(), 2);
    assert_eq!(drops.count(), 0);
    assert_eq!(tokio::spawn(work).await.unwrap(), "ax2");
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_future_that_is_dropped_runs_nothing_and_releases_the_receiver() {
    let drops = Drops::default();
    drop(Id::new(Fetcher { base: Object::new(), _alive: drops.track() }).fetch("a".into(), 2));
    assert_eq!((drops.count(), notes().len()), (1, 0));
}

#[tokio::test]
async fn an_override_runs_and_can_await_super() {
    let fetcher: Id<Fetcher> = Id::new(CachingFetcher::default()).upcast();
    assert_eq!(fetcher.fetch("a".into(), 2).await, "cached ax2");
    assert_eq!(fetcher.upcast::<dyn Source>().size("a".into()).await, "cached ax1".len());
}

#[tokio::test]
async fn a_class_method_can_be_async() {
    assert_eq!(Fetcher::scheme().await, "fetcher");
    let work = msg_send![CachingFetcher::class(), scheme => MethodFuture<String>];
    assert_eq!(work.await, "cachingfetcher");
}

#[tokio::test]
async fn the_message_is_forwarded() {
    let relay = Id::new(Relay { base: Object::new(), fetcher: Id::default() });
    assert_eq!(relay.fetch("a".into(), 2).await, "ax2");
    assert_eq!(relay.perform_json_async("fetch", json!(["b", 3])).await.unwrap(), "bx3");
    assert_eq!(relay.assume_protocol::<dyn Source>().size("abc".into()).await, 5);
}

#[tokio::test]
async fn a_hook_wraps_the_work_and_not_only_the_send() {
    let fetcher = Id::new(Fetcher::default());
    let hook = Hook::new(method!(Fetcher::fetch), |_, args, next| {
        let work = next.call(args);
        Box::pin(async move {
            note("before");
            let page = work.await;
            note("after");
            page + "!"
        })
    });
    let _token = hook.on(&fetcher).install().unwrap();
    assert_eq!(fetcher.fetch("a".into(), 2).await, "ax2!");
    assert_eq!(notes(), ["before", "start", "end", "after"]);
    assert_eq!(fetcher.perform_json_async("fetch", json!(["a", 2])).await.unwrap(), "ax2!");
}

#[tokio::test]
async fn a_mock_answers_for_a_protocol_or_a_class() {
    let source = Mock::<dyn Source>::new();
    source.expect(method!(<dyn Source>::size)).times(1).resolving(|(path,)| path.len());
    assert_eq!(source.size("abc".into()).await, 3);

    let fetcher = Mock::of(Fetcher::default());
    fetcher.expect(method!(Fetcher::fetch)).times(1).returning(|(path, _)| {
        Box::pin(async move {
            yield_now().await;
            path + " (mocked)"
        })
    });
    assert_eq!(fetcher.perform_json_async("fetch", json!(["a", 1])).await.unwrap(), "a (mocked)");
    assert_eq!(notes(), [""; 0]);
}

#[tokio::test]
async fn perform_gives_the_future_as_a_value() {
    let work = Id::new(Fetcher::default()).perform(sel!(fetch:tries:), ["a".into(), 2.into()]);
    assert_eq!(work.unwrap().downcast::<MethodFuture<String>>().unwrap().await, "ax2");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn perform_json_async_calls_any_export_and_can_be_spawned() {
    let fetcher = Id::new(CachingFetcher::default());
    let work = fetcher.perform_json_async("fetch", json!({"path": "a", "tries": 2}));
    assert_eq!(tokio::spawn(work).await.unwrap().unwrap(), "cached ax2");
    assert_eq!(fetcher.perform_json_async("is_ready", json!([])).await.unwrap(), true);
}

#[tokio::test]
async fn a_bad_async_call_is_refused_and_nothing_runs() {
    let fetcher = Id::new(Fetcher::default());
    assert_eq!(
        refusal(fetcher.perform_json("fetch", json!(["a", 2]))),
        "Fetcher::fetch is async; call it with `perform_json_async`"
    );
    assert!(
        refusal(fetcher.perform_json_async("fetch", json!(["a", 256])).await).contains("`tries`")
    );
    assert!(refusal(fetcher.perform_json_async("size", json!(["a"])).await).contains("exports no"));
    assert_eq!(notes(), [""; 0]);
    let listed = Fetcher::class().exports()[0].to_string();
    assert_eq!(listed, "async fetch(path: String, tries: u8) -> String");
}
