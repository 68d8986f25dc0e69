//! Hooks, scopes and mocks act when the future is first polled, and no future is dropped in silence.

use objrt::prelude::*;
use objrt::{MessageLog, MethodFuture};
use objrt_tests::stores::{Disk, Store};
use objrt_tests::support::{note, notes, panic_message};
use serde_json::json;

use crate::{disk, finish, hook_all};

#[objc_class(extends = Disk)]
#[derive(Default)]
struct Mirror;

#[objc_class]
impl Mirror {
    async fn source(&self, suffix: String) -> String {
        format!("mirror of {}", super.source(suffix).await)
    }

    fn enqueue(&self, job: &str) -> MethodFuture<()> {
        note(format!("enqueued {job}"));
        Box::pin(async {})
    }
}

fn stub() -> Hook {
    Hook::instead(method!(Disk::source), |_, _| Box::pin(async { "stub".to_owned() }))
}

#[test]
fn a_scope_covers_the_future_that_it_wraps_however_that_was_sent() {
    let (disk, scope) = (disk(), Scope::new());
    let _stub = stub().on(&disk).within(&scope).install().unwrap();
    let (selector, suffix) = (sel!(source:), String::new);
    let proxy = Id::new(WeakProxy::new(&disk));
    let sends: [&dyn Fn() -> MethodFuture<String>; 7] = [
        &|| disk.source(suffix()),
        &|| msg_send![disk, source: suffix() => MethodFuture<String>],
        &|| try_msg_send![disk, source: suffix() => MethodFuture<String>].unwrap(),
        &|| msg_send![proxy, source: suffix() => MethodFuture<String>],
        &|| method!(Disk::source).send(&disk, (suffix(),)),
        &|| disk.perform(selector, [suffix().into()]).unwrap().downcast().unwrap(),
        &|| {
            let work = disk.perform_json_async("source", json!([""]));
            Box::pin(async { work.await.unwrap().as_str().unwrap().to_owned() })
        },
    ];
    for send in sends {
        assert_eq!(finish(scope.wrap(send())), "stub");
        assert_eq!(finish(scope.run(send)), "real");
    }
}

#[test]
fn a_hook_that_comes_or_goes_before_the_first_poll_counts() {
    for disk in [disk(), Id::new(Mirror::default()).upcast()] {
        let real = finish(disk.source(String::new()));
        finish(disk.source(String::new()));
        let before = disk.source(String::new());
        let hook = stub().on(&disk).install().unwrap();
        let during = disk.source(String::new());
        assert_eq!(finish(before), "stub");
        drop(hook);
        assert_eq!(finish(during), real);
    }
}

#[test]
fn so_does_one_on_a_protocols_method_or_its_default_body() {
    let store: Id<dyn Store> = disk().upcast();
    assert_eq!(finish(store.sum("a", "b")), Ok(2));
    let (load, sum) = (store.load("a"), store.sum("a", "b"));
    let _deny =
        hook_all(&store, |call| call.set_error_result(SendError::other(&call.to_string()[7..])));
    assert_eq!(finish(load).unwrap_err().to_string(), "load:]");
    assert_eq!(finish(sum).unwrap_err().to_string(), "sum:b:]");
}

#[tokio::test]
async fn a_hook_sees_task_locals() {
    tokio::task_local!(static USER: &'static str);
    let disk = disk();
    let _hook = hook_all(&disk, |invocation| {
        note(USER.get());
        invocation.proceed()
    });
    USER.scope("ann", disk.flush()).await;
    assert_eq!(notes(), ["ann", "flush disk"]);
}

#[test]
fn a_mock_counts_only_the_calls_that_are_awaited() {
    let store = Mock::<dyn Store>::new();
    store.expect(method!(<dyn Store>::flush)).times(1);
    drop(store.flush());
    drop(msg_send![store, flush => MethodFuture<()>]);
    assert!(store.verify().is_err());
}

#[test]
fn a_fn_that_only_returns_a_future_still_runs_at_once_under_a_hook() {
    let mirror = Id::new(Mirror::default());
    let _hook = hook_all(&mirror, |invocation| {
        assert!(!invocation.is_async());
        invocation.proceed()
    });
    drop(mirror.enqueue("a"));
    assert_eq!(notes(), ["enqueued a"]);
}

#[test]
fn a_send_that_would_drop_the_future_is_an_error() {
    let (disk, hooked, mock) = (disk(), disk(), Mock::<dyn Store>::new().lenient());
    let _hook = hook_all(&hooked, |_| panic!("no hook runs"));
    let proxy = Id::new(WeakProxy::new(&disk));
    let objects: [&Object; 4] = [&disk, &hooked, &mock, &proxy];
    for object in objects {
        assert!(matches!(try_msg_send![object, flush], Err(SendError::Unawaited { .. })));
    }
    let _guard = CrashGuard::new().within(&Scope::new()).install();
    assert_eq!(
        panic_message(|| msg_send![disk, flush]),
        "-[Disk flush]: the result is a future, which this send would drop with its work not \
         done; write `=> Pin<Box<dyn Future<Output = ()> + Send>>` and await it, or in a hook or \
         forwarder use `continue_async`"
    );
}

#[test]
fn so_is_going_on_twice_without_awaiting() {
    let (disk, hooked) = (disk(), disk());
    let _awaits = hook_all(&hooked, Invocation::proceed);
    let _twice = hook_all(&disk, move |invocation| {
        invocation.proceed()?;
        let outcomes = [
            invocation.proceed(),
            invocation.invoke_with_target(&hooked),
            invocation.continue_async(async |mut call| call.proceed().await),
        ];
        assert!(outcomes.iter().all(|own| matches!(own, Err(SendError::Unawaited { .. }))));
        Ok(())
    });
    finish(disk.flush());
    assert_eq!(notes(), ["flush disk"]);
}

#[test]
fn a_hook_knows_where_the_call_was_made() {
    let disk = disk();
    let _hook = hook_all(&disk, |invocation| {
        note(format!("{}:{}", invocation.location().file(), invocation.location().line()));
        invocation.proceed()
    });
    let (work, line) = (disk.source(String::new()), line!());
    finish(work);
    assert_eq!(notes(), [format!("{}:{line}", file!())]);
}

#[test]
fn the_log_has_a_hooked_send_once() {
    let disk = disk();
    let _hook = hook_all(&disk, Invocation::proceed);
    let ((), events) = MessageLog::record(|| finish(msg_send![disk, flush => MethodFuture<()>]));
    assert_eq!(events.iter().filter(|event| event.selector == sel!(flush)).count(), 1);
}

fn multicast(labels: &[&str]) -> (Id<MulticastProxy>, Vec<Id<Disk>>) {
    let all = Id::new(MulticastProxy::new());
    let disk = |label: &&str| Id::new(Disk { label: (*label).into(), ..Disk::default() });
    let disks: Vec<_> = labels.iter().map(disk).collect();
    disks.iter().for_each(|disk| all.add_target(disk));
    (all, disks)
}

#[test]
fn a_multicast_awaits_every_target_in_turn() {
    let (all, disks) = multicast(&["a", "b"]);
    let bystander = Id::new(Object::new());
    all.add_target(&bystander);
    let _hook = Hook::before(method!(Disk::flush), |_, ()| note("hook")).on(&disks[1]).install();
    finish(all.clone().assume_protocol::<dyn Store>().flush());
    finish(msg_send![all, flush => MethodFuture<()>]);
    finish(all.perform(sel!(flush), []).unwrap().downcast::<MethodFuture<()>>().unwrap());
    assert_eq!(notes(), ["flush a", "hook", "flush b"].repeat(3));

    let key = String::from("key");
    assert_eq!(finish(all.assume_protocol::<dyn Store>().load(&key)), Ok(3));
    assert_eq!(notes(), ["load key"; 2]);
}

#[test]
fn a_cycle_of_async_forwarders_is_an_error() {
    let ((a, _disks), (b, _more)) = (multicast(&["a"]), multicast(&["b"]));
    a.add_target(&b);
    b.add_target(&a);
    let _hook =
        hook_all(&a, |invocation| invocation.continue_async(async |mut call| call.proceed().await));
    let message = panic_message(|| finish(a.assume_protocol::<dyn Store>().flush()));
    assert!(message.contains("forwarding cycle"), "{message}");
}

#[objc_class]
#[derive(Default)]
struct Absent;

#[objc_class]
impl Absent {
    async fn flush(&self);
}

#[test]
fn a_multicast_passes_over_a_hooked_target_that_lacks_the_method() {
    let ((all, disks), absent) = (multicast(&["a"]), Id::new(Absent::default()));
    let _hook = hook_all(&absent, Invocation::proceed);
    all.add_target(&absent);
    finish(msg_send![all, flush => MethodFuture<()>]);
    assert_eq!(notes(), ["flush a"]);
    drop(disks);
    let message = panic_message(|| finish(msg_send![all, flush => MethodFuture<()>]));
    assert!(message.contains("unrecognized"), "{message}");
}

#[objc_protocol]
trait Titled {
    async fn title(&self) -> Option<&str>;
}

#[test]
fn a_multicast_that_the_sender_has_not_borrowed_gives_no_borrowed_output() {
    let (all, dead) = (Id::new(MulticastProxy::new()), Id::new(WeakProxy::new(&disk())));
    all.add_target(&dead);
    let titled = Id::new(WeakProxy::new(&all)).assume_protocol::<dyn Titled>();
    assert!(panic_message(|| finish(titled.title())).contains("borrow"));
    assert_eq!(finish(all.assume_protocol::<dyn Titled>().title()), None);
}
