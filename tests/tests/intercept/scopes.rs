//! Hooks that apply to one thread, or to one future.

use std::future::poll_fn;
use std::sync::Barrier;
use std::task::{Context, Poll, Waker};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{note, notes, panic_message};

use crate::{Greeter, ready};

fn stub(species: &'static str) -> (Scope, Token) {
    let scope = Scope::new();
    let hook = Hook::instead(method!(Greeter::species), move |_, ()| species.to_owned());
    let token = hook.within(&scope).install().unwrap();
    (scope, token)
}

#[test]
fn parallel_threads_stub_one_class_method_differently() {
    let all_ready = Barrier::new(3);
    let ask = || {
        all_ready.wait();
        let species = Greeter::species();
        all_ready.wait();
        species
    };
    thread::scope(|threads| {
        let stubbed = ["elf", "orc"].map(|name| {
            threads.spawn(move || {
                let (scope, _token) = stub(name);
                scope.run(ask)
            })
        });
        assert_eq!(ask(), "human");
        assert_eq!(stubbed.map(|thread| thread.join().unwrap()), ["elf", "orc"]);
    });
}

#[test]
fn scopes_nest_and_end_with_a_panic() {
    let (outer, _outer) = stub("elf");
    let inner = Scope::new();
    let hook = Hook::after(method!(Greeter::species), |_, species| species.push('!'));
    let _inner = hook.within(&inner).priority(1).install().unwrap();
    outer.run(|| {
        assert_eq!(inner.run(Greeter::species), "elf!");
        assert_eq!(panic_message(|| inner.run(|| panic!("out"))), "out");
        assert_eq!(Greeter::species(), "elf");
        assert_eq!(thread::spawn(Greeter::species).join().unwrap(), "human");
    });
    assert_eq!(Greeter::species(), "human");
}

#[test]
fn a_scope_follows_a_future_from_thread_to_thread() {
    let (scope, _token) = stub("elf");
    let mut seen = Vec::new();
    let mut future = Box::pin(scope.wrap(poll_fn(move |_| {
        seen.push(Greeter::species());
        if seen.len() < 2 { Poll::Pending } else { Poll::Ready(seen.clone()) }
    })));
    assert!(future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    assert_eq!(Greeter::species(), "human");
    assert_eq!(thread::spawn(|| ready(future)).join().unwrap(), ["elf", "elf"]);
}

#[test]
fn a_one_shot_hook_is_not_spent_outside_its_scope() -> Result<(), ClassError> {
    let scope = Scope::new();
    let hook = Hook::instead(method!(Greeter::species), |_, ()| "elf".to_owned());
    let _token = hook.once().within(&scope).install()?;
    assert_eq!(Greeter::species(), "human");
    assert_eq!(scope.run(|| [Greeter::species(), Greeter::species()]), ["elf", "human"]);
    Ok(())
}

#[test]
fn a_cancelled_future_cleans_up_inside_its_scope() {
    struct CleanUp;
    impl Drop for CleanUp {
        fn drop(&mut self) {
            note(Greeter::species());
        }
    }

    let (scope, _token) = stub("elf");
    for polls in 0..2 {
        let clean_up = CleanUp;
        let mut future = Box::pin(scope.wrap(async move {
            let _kept = clean_up;
            std::future::pending::<()>().await;
        }));
        for _ in 0..polls {
            assert!(future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        }
    }
    assert_eq!(notes(), ["elf", "elf"]);
    assert!(!scope.is_active());
}
