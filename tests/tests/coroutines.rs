//! Stackful coroutines, which suspend inside the runtime, end in any order, and free their stacks.
//!
//! The sanitizers cannot follow a switch of stacks, so this is a binary of its own.

#![cfg(not(miri))]
#![forbid(unsafe_code)]

use std::cell::RefCell;
use std::rc::Rc;

use corosensei::Coroutine;
use objrt::prelude::*;
use objrt_tests::support::{note, notes};

/// Suspends a coroutine inside each of two calls of `task`, and then ends the older one first.
fn interleave(task: impl Fn(usize, &dyn Fn()) + 'static, in_between: impl Fn()) {
    let task = Rc::new(task);
    let mut coroutines = [0, 1].map(|index| {
        let task = task.clone();
        Coroutine::<(), (), ()>::new(move |yielder, ()| task(index, &|| yielder.suspend(())))
    });
    for coroutine in &mut coroutines {
        coroutine.resume(());
    }
    let [mut older, mut newer] = coroutines;
    older.resume(());
    assert!(older.done());
    drop(older);
    in_between();
    newer.resume(());
    assert!(newer.done());
}

#[test]
fn each_scope_ends_with_its_own_run() {
    let scopes = [Scope::new(), Scope::new()];
    let (entered, active) = (scopes.clone(), || scopes.each_ref().map(Scope::is_active));
    interleave(
        move |index, suspend| entered[index].run(suspend),
        || {
            assert_eq!(active(), [false, true]);
        },
    );
    assert_eq!(active(), [false, false]);
}

#[test]
fn each_recording_ends_with_its_own_call() {
    let object = Id::new(Object::new());
    let record = |_, suspend: &dyn Fn()| {
        let (_, events) = MessageLog::record(suspend);
        note(events.len().to_string());
    };
    interleave(record, || _ = object.description());
    assert_eq!(notes(), ["0", "1"]);
}

#[test]
fn work_that_began_inside_a_resolver_may_outlast_it() {
    thread_local! {
        static PARKED: RefCell<Option<Coroutine<(), (), ()>>> = const { RefCell::new(None) };
    }
    #[objc_class]
    #[derive(Default)]
    struct Late;
    #[objc_class]
    impl Late {
        #[resolve_instance_method]
        fn resolve(class: Class, selector: Sel) -> bool {
            let mut parked = Coroutine::new(|yielder, ()| {
                MessageLog::record(|| Scope::new().run(|| yielder.suspend(())));
            });
            parked.resume(());
            PARKED.set(Some(parked));
            class.add_method(selector, imp!(|_: &Late| -> u8 { 1 })).is_ok()
        }
    }

    let (late, scope) = (Id::new(Late::default()), Scope::new());
    assert_eq!(scope.run(|| msg_send![late, first => u8]), 1);
    // This drops the first coroutine, which unwinds after the frames around it have gone.
    assert_eq!(msg_send![late, second => u8], 1);
    PARKED.take();
    assert!(!scope.is_active());
}
