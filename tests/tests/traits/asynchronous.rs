//! Async methods, in each of the ways that a trait can write them.

use std::cell::Cell;
use std::error::Error;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Waker};

use async_trait::async_trait;
use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, notes, panic_message};
use tokio::task::yield_now;

use crate::watch;

struct Tx<'a>(&'a mut Vec<String>);

/// The same tests for each way to write the trait.
macro_rules! stores {
    ($($module:ident: $(#[$on_trait:meta])* impl $(#[$on_impl:meta])*;)*) => {$(
        mod $module {
            use super::*;

            $(#[$on_trait])*
            pub trait Store: Send + Sync {
                async fn get(&self, id: u32) -> Option<u32>;
                #[tag(writes)]
                async fn put(&self, tx: &mut Tx<'_>, key: &str, note: impl Into<String> + Send) -> usize;
                async fn find(&self, key: &str) -> Result<u32, String>;
                async fn name(&self) -> &str;

                async fn check(&self, (id, _): (u32, u8), mut limit: u32) -> Result<(), Box<dyn Error + Send + Sync>> {
                    limit += 1;
                    if self.get(id).await.ok_or("missing")? > limit {
                        return Err(Box::new(std::fmt::Error));
                    }
                    Ok(())
                }
            }

            $(#[$on_impl])*
            impl Store for String {
                async fn get(&self, id: u32) -> Option<u32> {
                    yield_now().await;
                    id.checked_sub(1)
                }
                async fn put(&self, tx: &mut Tx<'_>, key: &str, note: impl Into<String> + Send) -> usize {
                    yield_now().await;
                    tx.0.push(key.to_owned() + &note.into());
                    tx.0.len()
                }
                async fn find(&self, key: &str) -> Result<u32, String> {
                    key.parse().map_err(|_| key.to_owned())
                }
                async fn name(&self) -> &str {
                    self
                }
            }

            #[tokio::test(flavor = "multi_thread")]
            async fn calls_run_in_a_spawned_task() {
                async fn work(store: impl Store) -> Vec<String> {
                    let mut lines = vec![store.name().await.to_owned()];
                    assert_eq!(store.put(&mut Tx(&mut lines), "a", "!").await, 2);
                    assert_eq!((store.get(3).await, store.find("4").await), (Some(2), Ok(4)));
                    assert!(store.check((2, 0), 0).await.is_ok() && store.check((3, 0), 0).await.is_err());
                    lines
                }
                let store = StoreProxy::new(String::from("main"));
                assert_eq!(tokio::spawn(work(store.clone())).await.unwrap(), ["main", "a!"]);
                let _watch = watch(&store);
                assert_eq!(tokio::spawn(work(store)).await.unwrap(), ["main", "a!"]);
            }

            #[tokio::test]
            async fn a_hook_starts_at_the_first_poll_and_can_retry() {
                let store = StoreProxy::new(String::new());
                let future = store.find("x");
                let retry = Hook::new(method!(StoreProxy::find), |_, args, next| {
                    Box::pin(async move {
                        match next.call(args).await {
                            Err(_) => next.call(("0",)).await,
                            found => found,
                        }
                    })
                });
                let _hooks = [retry.on(&store).install().unwrap(), watch(&store)];
                assert_eq!(notes(), [""; 0]);
                assert_eq!((future.await, notes().len()), (Ok(0), 2));
            }

            #[tokio::test]
            async fn a_mock_resolves_and_counts_only_what_is_awaited() {
                let mock = Mock::<StoreProxy>::new();
                mock.expect(method!(StoreProxy::get)).times(1).resolves(Some(7));
                mock.expect(method!(StoreProxy::put)).resolving(|(tx, key, _)| tx.0.len() + key.len());
                let store = mock.proxy();
                drop(store.get(0));
                let task = async move { (store.get(1).await, store.put(&mut Tx(&mut vec![]), "ab", "").await) };
                assert_eq!(tokio::spawn(task).await.unwrap(), (Some(7), 2));
            }
        }
    )*};
}

stores! {
    native: #[objc_proxy(StoreProxy)] impl;
    boxed_first: #[async_trait] #[objc_proxy(StoreProxy)] impl #[async_trait];
    boxed_last: #[objc_proxy(StoreProxy)] #[async_trait] impl #[async_trait];
}

#[tokio::test]
async fn an_async_trait_stays_usable_as_dyn() {
    #[objc_proxy(DynProxy, unsendable)]
    #[async_trait]
    trait Lookup {
        async fn look(&self) -> u8;
    }
    #[async_trait]
    impl Lookup for u8 {
        async fn look(&self) -> u8 {
            *self
        }
    }

    let proxy: Box<dyn Lookup> = Box::new(DynProxy::from_pointer(Rc::new(4_u8) as Rc<dyn Lookup>));
    assert_eq!(proxy.look().await, 4);
}

#[objc_proxy(QueueProxy)]
trait Queue<T>: Send {
    async fn push(&mut self, item: T) -> usize;
    fn close(self) -> impl Future<Output = usize> + Send;
}

/// It is not `Sync`.
impl<T: Send> Queue<T> for Cell<Vec<T>> {
    async fn push(&mut self, item: T) -> usize {
        yield_now().await;
        self.get_mut().push(item);
        self.get_mut().len()
    }

    async fn close(self) -> usize {
        self.into_inner().len()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_future_has_the_implementor_to_itself_until_it_drops() {
    let (mut queue, drops) = (QueueProxy::<Tracked>::new(Cell::new(Vec::new())), Drops::default());
    let (kept, mut context) = (queue.retain(), Context::from_waker(Waker::noop()));
    {
        let mut first = pin!(queue.push(drops.track()));
        assert!(first.as_mut().poll(&mut context).is_pending());
        let second = || pin!(kept.push(drops.track())).poll(&mut context);
        assert!(panic_message(second).contains("cannot re-enter"));
    }
    assert_eq!(drops.count(), 2);
    let task = async move { (queue.push(drops.track()).await, queue.close().await) };
    assert_eq!(tokio::spawn(task).await.unwrap(), (1, 1));
}

#[tokio::test]
async fn a_guard_answers_for_a_panic_in_a_future_which_releases_the_implementor() {
    #[objc_proxy(TillProxy)]
    trait Till: Send {
        async fn take(&mut self, amount: &u8) -> Result<u8, String>;
    }
    impl Till for u8 {
        async fn take(&mut self, amount: &u8) -> Result<u8, String> {
            yield_now().await;
            Ok(self.checked_sub(*amount).expect("overdrawn"))
        }
    }

    let guard = CrashGuard::new().catching_panics(Pointcut::tree(TillProxy::class()));
    let scope = Scope::new();
    let _guard = guard.on_report(|_| {}).within(&scope).install();
    let mut till = TillProxy::new(5);
    assert!(scope.wrap(till.take(&6)).await.unwrap_err().contains("overdrawn"));
    assert_eq!(till.take(&1).await, Ok(4));
}

#[tokio::test(flavor = "multi_thread")]
async fn readers_and_a_writer_take_turns_across_threads() {
    #[objc_proxy(CacheProxy)]
    #[async_trait]
    trait Cache: Send + Sync {
        type Value: Send;
        async fn read(&self, key: &str) -> Self::Value;
        async fn write(&mut self, value: Self::Value);
    }
    #[async_trait]
    impl Cache for &'static str {
        type Value = &'static str;
        async fn read(&self, _: &str) -> &'static str {
            yield_now().await;
            self
        }
        async fn write(&mut self, value: &'static str) {
            *self = value;
        }
    }

    let mut cache = CacheProxy::new("old");
    let task = async move {
        cache.write("new").await;
        tokio::join!(cache.read("a"), cache.read("b"))
    };
    assert_eq!(tokio::spawn(task).await.unwrap(), ("new", "new"));
}

#[tokio::test]
async fn a_trait_that_does_not_ask_for_send_keeps_its_local_implementors() {
    #[objc_proxy(NativeProxy)]
    trait Native {
        async fn add(&mut self, more: Rc<u8>, name: &str) -> u8;
    }
    #[objc_proxy(BoxedProxy)]
    #[async_trait(?Send)]
    trait Boxed {
        async fn get(&self) -> Rc<u8>;
    }
    #[objc_proxy(MixedProxy)]
    trait Mixed: Send + Sync {
        fn local(&self) -> impl Future<Output = Rc<u8>>;
    }
    impl Native for Rc<u8> {
        async fn add(&mut self, more: Rc<u8>, _: &str) -> u8 {
            yield_now().await;
            **self + *more
        }
    }
    #[async_trait(?Send)]
    impl Boxed for Rc<u8> {
        async fn get(&self) -> Rc<u8> {
            self.clone()
        }
    }
    impl Mixed for u8 {
        async fn local(&self) -> Rc<u8> {
            let own = Rc::new(*self);
            yield_now().await;
            own
        }
    }

    let (mut native, boxed) = (NativeProxy::new(Rc::new(1)), BoxedProxy::new(Rc::new(2)));
    let mixed = MixedProxy::new(3);
    let _watch = [watch(&native), watch(&boxed), watch(&mixed)];
    assert_eq!((native.add(boxed.get().await, "").await, *mixed.local().await), (3, 3));
    assert_eq!(notes(), ["get", "add:name:", "local"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_listing_may_have_async_methods() {
    #[objc_proxy(Opaque, remote = native::Store)]
    trait OpaqueMethods: Send + Sync {
        async fn get(&self, id: u32) -> Option<u32>;
        async fn put(&self, tx: &mut Tx<'_>, key: &str, note: impl Into<String> + Send) -> usize;
        async fn find(&self, key: &str) -> Result<u32, String>;
        async fn name(&self) -> &str;
    }

    #[async_trait]
    trait Ping: Send + Sync {
        async fn ping(&self, host: &str) -> usize;
    }
    #[async_trait]
    impl Ping for () {
        async fn ping(&self, host: &str) -> usize {
            host.len()
        }
    }
    #[objc_proxy(PingProxy, remote = Ping)]
    #[async_trait]
    trait PingMethods {
        async fn ping(&self, host: &str) -> usize;
    }
    #[objc_proxy(ProbeProxy, inherits(#[async_trait] Ping { async fn ping(&self, host: &str) -> usize; }))]
    trait Probe: Ping {}
    impl Probe for () {}

    let task = async {
        let found = native::Store::get(&Opaque::new(String::new()), 2).await;
        (found, PingProxy::new(()).ping("ab").await, ProbeProxy::new(()).ping("abc").await)
    };
    assert_eq!(tokio::spawn(task).await.unwrap(), (Some(1), 2, 3));
}
