//! References to a protocol, held across an await in a future that is `Send`.

use objrt::prelude::*;
use objrt::{MethodFuture, ProtocolType};
use objrt_tests::tables::{Remote, Source};
use tokio::task::yield_now;

#[objc_class]
#[derive(Default)]
struct Server;

#[objc_class]
impl Source for Server {
    fn rows(&self) -> u32 {
        1
    }
}

#[objc_class]
impl Remote for Server {
    async fn fetch(&self, row: u32) -> String {
        yield_now().await;
        format!("row {row}")
    }
}

fn server() -> Id<dyn Remote> {
    Id::new(Server::default()).upcast()
}

async fn spawned<R: Send + 'static>(future: impl Future<Output = R> + Send + 'static) -> R {
    tokio::spawn(future).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_task_holds_strong_and_weak_references() {
    let rows = spawned(async {
        let strong = server();
        let (weak, several) = (Id::downgrade(&strong), vec![Some(strong.clone())]);
        let (borrowed, stored) = (&strong, Prop::new(weak.clone()));
        yield_now().await;
        [
            borrowed.fetch(0).await,
            weak.upgrade().unwrap().fetch(1).await,
            several[0].as_ref().unwrap().fetch(2).await,
            stored.get().upgrade().unwrap().fetch(3).await,
            msg_send![strong, fetch: 4_u32 => MethodFuture<String>].await,
        ]
    });
    assert_eq!(rows.await, ["row 0", "row 1", "row 2", "row 3", "row 4"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_task_holds_a_mock() {
    let rows = spawned(async {
        let mock = Mock::<dyn Source>::new();
        mock.expect(method!(<dyn Source>::rows)).returning(|()| 7);
        yield_now().await;
        mock.rows()
    });
    assert_eq!(rows.await, 7);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_async_method_takes_holds_and_returns_them() {
    #[objc_protocol]
    trait Chooser {
        async fn choose(&self, other: Weak<dyn Remote>) -> Id<dyn Remote>;
    }

    #[objc_class]
    struct Client {
        #[property]
        remote: Prop<Id<dyn Remote>>,
    }

    #[objc_class]
    impl Chooser for Client {
        async fn choose(&self, other: Weak<dyn Remote>) -> Id<dyn Remote> {
            let own = self.remote();
            own.fetch(0).await;
            other.upgrade().unwrap_or(own)
        }
    }

    let client = Id::new(Client { base: Object::new(), remote: Prop::new(server()) });
    let chooser: Id<dyn Chooser> = client.clone().upcast();
    let chosen = spawned(async move { chooser.choose(Weak::new()).await }).await;
    assert!(Id::ptr_eq(&chosen, &client.remote()));
}

#[tokio::test(flavor = "multi_thread")]
async fn code_that_is_generic_over_a_protocol_needs_no_further_bound() {
    async fn through_a_task<P: ?Sized + ProtocolType>(object: Id<P>) -> Id<P> {
        spawned(async move { object }).await
    }

    assert_eq!(through_a_task(server()).await.rows(), 1);
}
