//! Typed hooks and mocks that await.

use objrt::modes::{Args, Subject};
use objrt::prelude::*;
use objrt::{MethodFuture, MethodRef, Referent};
use objrt_tests::stores::{Disk, Store, Tx, pause};
use objrt_tests::support::{note, notes};
use serde_json::json;

use crate::{disk, failing, finish, hook_all};

fn retry() -> Hook {
    Hook::new(method!(Disk::load), |_, args, next| {
        Box::pin(async move {
            loop {
                if let Ok(value) = next.call(args).await {
                    return Ok(value);
                }
                pause().await;
            }
        })
    })
}

#[test]
fn outer_hooks_see_one_call_and_inner_ones_each_attempt() {
    let disk = failing(2);
    let noting = |text| Hook::before(method!(Disk::load), move |_, _| note(text));
    let untyped = Hook::matching(Pointcut::all(), |invocation| {
        note("untyped");
        invocation.proceed()
    });
    let _hooks = [noting("outer"), retry(), noting("inner"), untyped.priority(-1)]
        .map(|hook| hook.on(&disk).install().unwrap());
    assert_eq!(finish(disk.load(&String::from("k"))), Ok(1));
    assert_eq!(notes(), [vec!["outer"], ["inner", "untyped", "load k"].repeat(3)].concat());
}

#[test]
fn a_hook_reborrows_and_lends_what_its_own_future_holds() {
    let disk = disk();
    let twice = Hook::new(method!(Disk::write), |_, (tx, count), next| {
        Box::pin(async move {
            let mut own = 10;
            next.call((&mut *tx, &mut own)).await;
            *count = own;
            next.call((tx, count)).await
        })
    });
    let _twice = twice.on(&disk).install().unwrap();
    let (mut log, mut count) = (Vec::new(), 0);
    assert_eq!((finish(disk.write(&mut Tx(&mut log), &mut count)), count), (2, 12));
}

#[test]
fn a_hook_on_a_borrowed_output_keeps_the_receiver() {
    let disk = disk();
    let hook = Hook::new(method!(Disk::name), |this, (), next| {
        Box::pin(async move {
            pause().await;
            &next.call(()).await[..this.label.len() - 1]
        })
    });
    let _hook = hook.on(&disk).install().unwrap();
    assert_eq!(finish(disk.name()), "dis");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn next_is_cloned_and_moved_to_another_task() {
    let disk = disk();
    let hook = Hook::new(method!(Disk::source), |_, (suffix,), next| {
        let other = next.clone();
        let task = tokio::spawn(async move { other.call(("?".into(),)).await });
        Box::pin(async move { next.call((suffix,)).await + &task.await.unwrap() })
    });
    let _hook = hook.on(&disk).install().unwrap();
    assert_eq!(disk.source("!".into()).await, "real!real?");
}

#[test]
fn a_hook_that_is_removed_between_attempts_is_passed_over() {
    let disk = failing(2);
    let inner = Hook::before(method!(Disk::load), |_, _| note("once")).once();
    let _hooks = [retry(), inner].map(|hook| hook.on(&disk).install().unwrap());
    assert_eq!(finish(disk.load("k")), Ok(1));
    assert_eq!(notes(), ["once", "load k", "load k", "load k"]);
}

#[test]
fn after_await_sees_and_changes_the_output() {
    let disk = disk();
    let _hooks = [
        Hook::after_await(method!(Disk::source), |this, text| *text += &this.label),
        Hook::after_await(method!(<dyn Store>::load), |_, size| note(format!("{size:?}"))),
        Hook::after_await(method!(Disk::name), |_, name| *name = &name[1..]),
    ]
    .map(|hook| hook.on(&disk).install().unwrap());
    assert_eq!(finish(disk.source(" ".into())), "real disk");
    assert_eq!((finish(disk.load("k")), finish(disk.name())), (Ok(1), "isk"));
    assert_eq!(notes(), ["load k", "Ok(1)"]);
}

#[test]
fn code_that_is_generic_over_methods_takes_async_ones() {
    fn noting<T: Referent, S: Subject<T>, A: Args, R: Send + 'static>(
        method: MethodRef<T, S, A, MethodFuture<R>>,
    ) -> Hook {
        Hook::new(method, |_, args, next| {
            let work = next.call(args);
            Box::pin(async move { (work.await, note("done")).0 })
        })
    }

    let disk = disk();
    let _hook = noting(method!(Disk::flush)).on(&disk).install().unwrap();
    finish(disk.flush());
    assert_eq!(notes(), ["flush disk", "done"]);
}

#[test]
fn a_refusal_behind_an_await_reaches_a_sender_that_takes_errors() {
    let disk = disk();
    let waiting = Hook::new(method!(Disk::source), |_, args, next| {
        Box::pin(async move {
            pause().await;
            next.call(args).await
        })
    });
    let _waiting = waiting.on(&disk).install().unwrap();
    let _deny = hook_all(&disk, |_| Err(SendError::other("denied")));
    let outcome = finish(disk.perform_json_async("source", json!([""])));
    assert_eq!(outcome.unwrap_err().to_string(), "denied");
}

#[test]
fn a_mock_matches_and_resolves_borrowed_arguments() {
    let (store, load) = (Mock::<dyn Store>::new(), method!(<dyn Store>::load));
    store.expect(load).with(("a",)).resolves(Ok(7));
    store.expect(load).with(("bc",)).resolving(|(key,)| Ok(key.len()));
    store.expect(load).with(("def",)).returning(|(key,)| Box::pin(async move { Ok(key.len()) }));
    assert_eq!(["a", "bc", "def"].map(|key| finish(store.load(key)).unwrap()), [7, 2, 3]);
}
