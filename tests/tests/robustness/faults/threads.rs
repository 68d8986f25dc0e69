//! Faults that involve a thread's start, its end, or other threads.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, Mutex, OnceLock, mpsc};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::sized;

use crate::{alone, subclass};

/// What came of the changes that a `#[load]` made.
pub static LOADED: Mutex<Option<Result<(), ClassError>>> = Mutex::new(None);

#[test]
fn a_load_may_make_any_change() {
    Object::class();
    LOADED.lock().unwrap().take().unwrap().unwrap();
}

#[objc_class]
#[derive(Default)]
struct Diary {
    #[property]
    pages: Prop<u32>,
}

/// Uses each feature that keeps something for each thread.
fn use_everything() -> Result<Vec<u32>, SendError> {
    let (diary, scope) = (Id::new(Diary::default()), Scope::new());
    let (send, heard) = mpsc::channel();
    let report = send.clone();
    let _tokens = [
        property!(Diary::pages).observe(&diary, move |_, _, new| send.send(*new).unwrap()),
        Hook::before(method!(Diary::set_pages), |_, (pages,)| *pages += 1)
            .within(&scope)
            .install()?,
        CrashGuard::new().with_defaults().on_report(move |_| report.send(0).unwrap()).install(),
    ];
    let own = diary.clone();
    let proxy = Id::new(LazyProxy::new(move || own.clone()));
    scope.run(|| try_msg_send![proxy, set_pages: 1_u32])?;
    MessageLog::record(|| diary.set_value_for_key("pages", Value::from(5_u32))).0?;
    msg_send![diary, burn];
    Ok(heard.try_iter().collect())
}

#[test]
fn everything_works_while_a_thread_exits() {
    struct AtExit(mpsc::Sender<Result<Vec<u32>, SendError>>);

    impl Drop for AtExit {
        fn drop(&mut self) {
            self.0.send(use_everything()).unwrap();
        }
    }

    thread_local! {
        static EARLY: RefCell<Option<AtExit>> = const { RefCell::new(None) };
        static LATE: RefCell<Option<AtExit>> = const { RefCell::new(None) };
    }
    let _alone = alone();
    let (send, results) = mpsc::channel();
    // In whichever order destructors run, one of these comes after the runtime's.
    let live = move || {
        EARLY.set(Some(AtExit(send.clone())));
        send.send(use_everything()).unwrap();
        LATE.set(Some(AtExit(send)));
    };
    thread::spawn(live).join().unwrap();
    assert_eq!(results.iter().map(Result::unwrap).collect::<Vec<_>>(), [[2, 5, 0]; 3]);
}

/// Gives each of `size` threads a class to initialize, whose initializer then calls `meet` with all
/// of the classes and its own position. Returns how many threads ended in a panic.
fn initialize_together(size: usize, meet: fn(&[Class], usize)) -> usize {
    let shared = Arc::new((OnceLock::<Vec<Class>>::new(), Barrier::new(size), AtomicUsize::new(0)));
    let class = |position| {
        let shared = shared.clone();
        let initialize = imp!(|_: Class| {
            let (classes, all_begun, runs) = &*shared;
            runs.fetch_add(1, Ordering::Relaxed);
            all_begun.wait();
            meet(classes.get().unwrap(), position);
        });
        subclass(Object::class()).class_method(sel!(initialize), initialize).register().unwrap()
    };
    let classes = shared.0.get_or_init(|| (0..size).map(class).collect());
    let threads: Vec<_> = classes.iter().map(|&class| thread::spawn(move || wake(class))).collect();
    let panics = threads.into_iter().filter_map(|thread| thread.join().err()).count();
    classes.iter().copied().for_each(wake);
    assert_eq!(shared.2.load(Ordering::Relaxed), size, "each class is initialized once");
    panics
}

fn wake(class: Class) {
    assert_eq!(class.description(), class.name());
}

fn next(classes: &[Class], own: usize) -> Class {
    classes[(own + 1) % classes.len()]
}

/// A subclass that does not run the initializer of `class` again.
fn quiet_subclass(class: Class) -> Class {
    subclass(class).class_method(sel!(initialize), imp!(|_: Class| {})).register().unwrap()
}

#[test]
fn threads_that_initialize_each_others_classes_all_finish() {
    let meetings: [fn(&[Class], usize); 4] = [
        |classes, own| wake(next(classes, own)),
        |classes, _| classes.iter().copied().for_each(wake),
        |classes, own| wake(quiet_subclass(next(classes, own))),
        |classes, own| {
            let moved = quiet_subclass(classes[own]);
            wake(moved);
            moved.set_superclass(next(classes, own)).unwrap();
            wake(next(classes, own));
        },
    ];
    let _alone = alone();
    for _ in 0..sized(1, 10) {
        for (size, meet) in [2, 3, 8].into_iter().flat_map(|size| meetings.map(|meet| (size, meet)))
        {
            assert_eq!(initialize_together(size, meet), 0);
        }
    }
}

#[test]
fn a_panic_in_a_ring_of_initializers_reaches_only_its_own_thread() {
    let _alone = alone();
    let meet = |classes: &[Class], own| {
        wake(next(classes, own));
        assert!(own % 2 == 0, "a failing initializer");
    };
    assert_eq!(initialize_together(6, meet), 3);
}
