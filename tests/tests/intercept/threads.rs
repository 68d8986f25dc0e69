//! Hooks that come and go while other threads send.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::Drops;

use crate::{Greeter, greeter};

#[test]
fn every_call_sees_a_whole_chain() {
    #[objc_class]
    #[derive(Default)]
    struct Sign;
    #[objc_class]
    impl Sign {
        fn left(&self) -> String {
            "left".into()
        }

        fn right(&self) -> String {
            "right".into()
        }
    }

    let wrap = |open: &str, close: &str| {
        let (open, close) = (open.to_owned(), close.to_owned());
        Hook::new(method!(Sign::left), move |_, (), next| open.clone() + &next.call(()) + &close)
    };
    let (sign, is_done) = (Id::new(Sign::default()), AtomicBool::new(false));
    thread::scope(|threads| {
        for _ in 0..3 {
            threads.spawn(|| {
                while !is_done.load(SeqCst) {
                    let text = sign.left().replace("right", "left");
                    assert!(["left", "(left)", "[left]", "[(left)]"].contains(&&*text), "{text}");
                }
            });
        }
        let changes = threads.spawn(|| {
            for _ in 0..300 {
                let _class = wrap("(", ")").install().unwrap();
                Sign::class().exchange_methods(sel!(left), sel!(right)).unwrap();
                let _object = wrap("[", "]").on(&sign).install().unwrap();
                assert!(sign.left().starts_with("[("));
            }
        });
        let outcome = changes.join();
        is_done.store(true, SeqCst);
        outcome.unwrap();
    });
    assert_eq!(sign.left(), "left");
}

#[test]
fn removal_neither_waits_for_a_running_hook_nor_frees_it() -> Result<(), ClassError> {
    let (person, drops, meet) = (greeter(), Drops::default(), Arc::new(Barrier::new(2)));
    let captured = (drops.track(), meet.clone());
    let hook = Hook::instead(method!(Greeter::double), move |_, _| {
        let (_tracked, meet) = &captured;
        meet.wait();
        meet.wait();
        -1
    });
    let token = hook.on(&person).install()?;
    let (inside, meanwhile) = thread::scope(|threads| {
        let inside = threads.spawn(|| person.double(1));
        meet.wait();
        drop(token);
        let meanwhile = (person.double(1), drops.count());
        meet.wait();
        (inside.join().unwrap(), meanwhile)
    });
    assert_eq!((inside, meanwhile, drops.count()), (-1, (2, 0), 1));
    Ok(())
}

#[test]
fn racing_threads_spend_a_one_shot_hook_once() -> Result<(), ClassError> {
    for _ in 0..50 {
        let (person, runs, start) = (greeter(), Arc::new(AtomicUsize::new(0)), Barrier::new(4));
        let counted = runs.clone();
        let hook =
            Hook::before(method!(Greeter::double), move |_, _| _ = counted.fetch_add(1, SeqCst));
        let _token = hook.once().on(&person).install()?;
        thread::scope(|threads| {
            for _ in 0..4 {
                threads.spawn(|| (start.wait(), person.double(1)));
            }
        });
        assert_eq!(runs.load(SeqCst), 1);
    }
    Ok(())
}
