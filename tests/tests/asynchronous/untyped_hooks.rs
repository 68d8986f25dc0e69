//! One hook around the work of any `async fn`.

use std::error::Error;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use objrt::prelude::*;
use objrt::{AsyncInvocation, Awaited, BorrowError, BoxFuture, MethodFuture};
use objrt_tests::stores::{Disk, Store, Tx, pause};
use objrt_tests::support::{note, notes, panic_message};
use serde_json::json;

use crate::{disk, failing, finish, hook_all};

#[objc_class]
#[derive(Default)]
struct Odd;

#[objc_class]
impl Odd {
    async fn parse(&self, text: &str) -> Result<u8, Box<dyn Error>> {
        Ok(text.parse()?)
    }

    async fn hang(&self) -> Result<(), SendError> {
        std::future::pending().await
    }

    async fn absent(&self, key: &str) -> Option<u8>;

    fn eager(&self, key: &str) -> MethodFuture<usize> {
        Box::pin(std::future::ready(key.len()))
    }

    fn brief<'a>(&self, long: &'a str, short: Vec<&str>) -> BoxFuture<'a, usize> {
        let count = short.len();
        Box::pin(async move { long.len() + count })
    }

    /// Its argument has the type of `brief`'s second, but does outlive the future.
    async fn count(&self, words: Vec<&str>) -> usize {
        words.len()
    }

    fn plain(&self) {}
}

async fn retry(mut call: AsyncInvocation<'_>) -> Result<Awaited<'_>, SendError> {
    loop {
        let output = call.proceed_cloned().await?;
        note(format!("{call} gave {output:?}"));
        if !output.is_err() {
            return Ok(output);
        }
        pause().await;
    }
}

#[test]
fn it_retries_while_the_output_is_an_error() {
    let disk = failing(1);
    let _hook = hook_all(&disk, |invocation| invocation.continue_async(retry));
    assert_eq!(finish(disk.load(&String::from("k"))), Ok(1));
    let seen = [r#"-[Disk load:] gave Err(Other("busy"))"#, "-[Disk load:] gave Ok(1)"];
    assert_eq!(notes(), ["load k", seen[0], "load k", seen[1]]);
    assert_eq!(finish(disk.source("!".into())), "real!");
}

#[test]
fn an_argument_that_has_moved_is_not_passed_again_until_it_is_set() {
    let disk = disk();
    let _hook = hook_all(&disk, |invocation| {
        invocation.continue_async(async |mut call| {
            call.proceed_cloned().await?;
            call.proceed().await?;
            note(call.proceed().await.unwrap_err().to_string());
            call.answer(|this| this.set_arg(0, String::from("?")).and_then(|()| this.proceed()))
                .await
        })
    });
    assert_eq!(finish(disk.source("!".into())), "real?");
    assert!(notes()[0].contains("moved"));
}

#[test]
fn a_mutable_borrow_cannot_be_retried() {
    let (disk, mut log) = (disk(), Vec::new());
    let _hook = hook_all(&disk, |invocation| invocation.continue_async(retry));
    let message = panic_message(|| finish(disk.write(&mut Tx(&mut log), &mut 0)));
    assert!(message.contains("needs `&mut Tx<'_>: Clone`"), "{message}");
}

#[test]
fn it_reads_the_output_and_its_error() {
    let disk = failing(1);
    let _hook = hook_all(&disk, |invocation| {
        invocation.continue_async(async |mut call| {
            let output = call.proceed().await?;
            let error = output.error::<SendError>().map(SendError::to_string);
            note(format!("{error:?} {:?}", output.get::<str>()));
            Ok(output)
        })
    });
    assert!(finish(disk.load("k")).is_err());
    finish(disk.source(String::new()));
    assert_eq!(notes(), ["load k", r#"Some("busy") None"#, r#"None Some("real")"#]);
}

#[test]
fn it_reads_borrowed_arguments_before_and_after_an_await_but_cannot_replace_them() {
    let disk = disk();
    let _hook = hook_all(&disk, |invocation| {
        if invocation.selector() == sel!(write:count:) {
            assert!(invocation.arg::<Tx<'static>>(0).is_err() && invocation.arg::<u8>(1).is_err());
            *invocation.arg_mut::<u32>(1)? += 10;
            return invocation.proceed();
        }
        note(invocation.arg::<str>(0)?);
        assert!(invocation.arg::<&str>(0).is_err() && invocation.arg_mut::<str>(0).is_err());
        assert!(invocation.set_arg(0, "other").is_err() && invocation.to_stored().is_err());
        invocation.continue_async(async |mut call| {
            pause().await;
            call.answer(|invocation| {
                note(invocation.arg::<str>(0)?);
                invocation.proceed()
            })
            .await
        })
    });
    assert_eq!(finish(disk.load(&String::from("k"))), Ok(1));
    assert_eq!(notes(), ["k", "k", "load k"]);
    let mut count = 0;
    finish(disk.write(&mut Tx(&mut Vec::new()), &mut count));
    assert_eq!(count, 11);
}

#[tokio::test]
async fn it_times_out() {
    let odd = Id::new(Odd::default());
    let _hook = hook_all(&odd, |invocation| {
        invocation.continue_async(async |mut call| {
            match tokio::time::timeout(Duration::from_millis(1), call.proceed()).await {
                Ok(output) => output,
                Err(elapsed) => call.error_output(SendError::other(elapsed)).await,
            }
        })
    });
    assert_eq!(odd.hang().await.unwrap_err().to_string(), "deadline has elapsed");
}

fn refuse_later(invocation: &mut Invocation) -> Result<(), SendError> {
    invocation.continue_async(async |_| {
        pause().await;
        Err(SendError::other("denied"))
    })
}

#[test]
fn its_error_fails_the_send_as_a_synchronous_hooks_would() {
    let disk = disk();
    let _hook = hook_all(&disk, refuse_later);
    assert_eq!(panic_message(|| finish(disk.load("k"))), "denied");
    let outcome = finish(disk.perform_json_async("source", json!([""])));
    assert_eq!(outcome.unwrap_err().to_string(), "denied");
    let load = method!(Disk::load).try_send(&disk, ("k",)).unwrap();
    assert_eq!(finish(load).unwrap_err().to_string(), "denied");
    assert_eq!(notes(), [""; 0]);
}

#[test]
fn an_outer_hook_gets_that_error() {
    let disk = disk();
    let _outer = hook_all(&disk, |invocation| {
        invocation.continue_async(async |mut call| match call.proceed().await {
            Err(error) => call.error_output(error).await,
            output => output,
        })
    });
    let _inner = hook_all(&disk, refuse_later);
    assert_eq!(finish(disk.load("k")).unwrap_err().to_string(), "denied");
}

#[test]
fn a_guard_rescues_a_failure_behind_it() {
    let (odd, scope) = (Id::new(Odd::default()), Scope::new());
    let _hook = hook_all(&odd, |invocation| invocation.continue_async(retry));
    let guard = CrashGuard::new().on_report(|report| note(report.selector().name()));
    let _guard = guard.within(&scope).install();
    assert_eq!(finish(scope.wrap(odd.absent("k"))), None);
    assert_eq!(notes(), ["absent:"]);
}

#[test]
fn an_output_that_is_not_send_never_leaves_its_thread() {
    let odd = Id::new(Odd::default());
    let _hook = hook_all(&odd, |invocation| {
        invocation.continue_async(async |mut call| {
            let output = call.proceed().await?;
            thread::scope(|threads| {
                let peek = move || (output.is_err(), format!("{output:?}"), output);
                let (is_err, text, output) = threads.spawn(peek).join().unwrap();
                assert_eq!((is_err, &*text), (false, "<on another thread>"));
                Ok(output)
            })
        })
    });
    assert!(finish(odd.parse("x")).is_err());
}

#[test]
fn a_local_closure_stays_on_its_thread() {
    let disk = disk();
    let _hook = hook_all(&disk, |invocation| {
        let local = Rc::new("local");
        invocation
            .continue_async_local(async move |mut call| (call.proceed().await, note(*local)).0)
    });
    finish(disk.flush());
    assert_eq!(notes(), ["flush disk", "local"]);
}

#[test]
fn a_future_keeps_no_argument_that_it_could_outlive() {
    let odd = Id::new(Odd::default());
    let _hook = hook_all(&odd, |invocation| {
        match invocation.continue_async(retry).unwrap_err() {
            SendError::Borrowed { cause: BorrowError::Outlived(index, _), .. } => {
                note(index.to_string());
            }
            error => note(error.to_string()),
        }
        invocation.proceed()
    });
    let brief = odd.brief("ab", vec![&String::from("gone")]);
    assert_eq!((finish(odd.eager("abc")), finish(brief)), (3, 3));
    odd.plain();
    let no_future = "-[Odd plain]: `continue_async` is only for an `async fn`, so ask `is_async` \
                     first; for any other method that returns a future, use a typed hook";
    assert_eq!(notes(), ["0", "0", no_future]);
}
