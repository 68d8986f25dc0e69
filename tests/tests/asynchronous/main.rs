//! `async fn` methods: their signatures, and when and how they are intercepted.

#![forbid(unsafe_code)]

mod cancellation;
mod first_poll;
mod signatures;
mod stand_ins;
mod typed_hooks;
mod unsendable;
mod untyped_hooks;

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use objrt::Token;
use objrt::prelude::*;
use objrt_tests::stores::Disk;

fn disk() -> Id<Disk> {
    Id::new(Disk { label: "disk".into(), ..Disk::default() })
}

fn failing(times: u32) -> Id<Disk> {
    Id::new(Disk { failures: times.into(), ..Disk::default() })
}

/// Runs a future that waits for nothing but its own pauses, on this thread.
fn finish<F: Future>(future: F) -> F::Output {
    let mut future = pin!(future);
    for _ in 0..10_000 {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
    panic!("the future is stuck");
}

fn hook_all(
    object: &Object,
    hook: impl Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync + 'static,
) -> Token {
    Hook::matching(Pointcut::all(), hook).on(object).install().unwrap()
}
