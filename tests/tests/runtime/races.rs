//! Threads that meet in initializers, resolvers and last releases.

use std::sync::Barrier;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, panic_message};

const THREADS: usize = 4;

/// Runs `body` on several threads at once, passing each its number.
fn together(body: impl Fn(usize) + Sync) {
    let start = Barrier::new(THREADS);
    thread::scope(|scope| {
        for number in 0..THREADS {
            let (start, body) = (&start, &body);
            scope.spawn(move || {
                start.wait();
                body(number);
            });
        }
    });
}

/// Gives other threads the chance to do what they must not.
fn dawdle() {
    (0..200).for_each(|_| thread::yield_now());
}

#[test]
fn other_threads_wait_for_an_initializer() {
    static RUNS: AtomicUsize = AtomicUsize::new(0);

    #[objc_class]
    struct Slow;

    #[objc_class]
    impl Slow {
        #[initialize]
        fn initialize(_: Class) {
            // This send must not open a cache to the other threads.
            Self::runs();
            dawdle();
            RUNS.fetch_add(1, SeqCst);
        }
        fn runs() -> usize {
            RUNS.load(SeqCst)
        }
    }

    together(|_| assert_eq!(Slow::runs(), 1));
}

#[test]
fn an_initializer_does_not_hold_up_other_classes() {
    static ANSWER: AtomicUsize = AtomicUsize::new(0);

    #[objc_class]
    struct Waiter;

    #[objc_class]
    impl Waiter {
        #[initialize]
        fn initialize(_: Class) {
            #[objc_class]
            struct Cook;

            let name = thread::spawn(|| Cook::class().description()).join().unwrap();
            ANSWER.store(name.len(), SeqCst);
        }
    }

    Waiter::class().description();
    assert_eq!(ANSWER.load(SeqCst), "Cook".len());
}

#[test]
fn a_subclass_initialized_from_its_superclass_stays_closed_until_that_finishes() {
    static CHILD_HAS_RUN: Barrier = Barrier::new(2);
    static PARENT_IS_DONE: AtomicBool = AtomicBool::new(false);

    #[objc_class]
    struct Parent;

    #[objc_class]
    impl Parent {
        #[initialize]
        fn initialize(cls: Class) {
            if cls == Self::class() {
                Child::class().description();
                CHILD_HAS_RUN.wait();
                dawdle();
                PARENT_IS_DONE.store(true, SeqCst);
            }
        }
    }

    #[objc_class(extends = Parent)]
    struct Child;

    let first = thread::spawn(|| Parent::class().description());
    CHILD_HAS_RUN.wait();
    Child::class().description();
    assert!(PARENT_IS_DONE.load(SeqCst));
    first.join().unwrap();
}

#[test]
fn initializers_that_need_each_other_do_not_deadlock() {
    static BOTH_HAVE_BEGUN: Barrier = Barrier::new(2);

    macro_rules! needs {
        ($class:ident, $other:ident) => {
            #[objc_class]
            struct $class;

            #[objc_class]
            impl $class {
                #[initialize]
                fn initialize(_: Class) {
                    BOTH_HAVE_BEGUN.wait();
                    $other::class().description();
                }
            }
        };
    }
    needs!(Fork, Knife);
    needs!(Knife, Fork);

    let knife = thread::spawn(|| Knife::class().description());
    assert_eq!([Fork::class().description(), knife.join().unwrap()], ["Fork", "Knife"]);
}

#[test]
fn a_panicking_initializer_releases_its_waiters() {
    static HAS_BEGUN: Barrier = Barrier::new(2);

    #[objc_class]
    struct Faulty;

    #[objc_class]
    impl Faulty {
        #[initialize]
        fn initialize(_: Class) {
            HAS_BEGUN.wait();
            dawdle();
            panic!("faulty");
        }
    }

    let first = thread::spawn(|| panic_message(|| Faulty::class().description()));
    HAS_BEGUN.wait();
    assert_eq!([Faulty::class().description(), first.join().unwrap()], ["Faulty", "faulty"]);
}

#[test]
fn threads_that_resolve_one_selector_at_once_all_get_the_winners_method() {
    static ALL_ARE_RESOLVING: Barrier = Barrier::new(THREADS);
    static ADDED: AtomicUsize = AtomicUsize::new(0);

    #[objc_class]
    #[derive(Default)]
    struct Contested;

    #[objc_class]
    impl Contested {
        fn answer(&self) -> u8;

        #[resolve_instance_method]
        fn resolve(cls: Class, sel: Sel) -> bool {
            ALL_ARE_RESOLVING.wait();
            let is_added = cls.add_method(sel, imp!(|_: &Contested| -> u8 { 42 })).is_ok();
            ADDED.fetch_add(is_added.into(), SeqCst);
            is_added
        }
    }

    together(|_| assert_eq!(Id::<Contested>::default().answer(), 42));
    assert_eq!(ADDED.load(SeqCst), 1);
}

#[test]
fn a_miss_is_not_cached_over_a_method_that_another_thread_adds_meanwhile() {
    #[objc_class]
    #[derive(Default)]
    struct Overtaken;

    #[objc_class]
    impl Overtaken {
        #[resolve_instance_method]
        fn resolve(cls: Class, sel: Sel) -> bool {
            let add = move || cls.add_method(sel, imp!(|_: &Overtaken| -> u8 { 1 })).unwrap();
            thread::spawn(add).join().unwrap();
            false
        }
    }

    let object = Id::<Overtaken>::default();
    assert_eq!(msg_send![object, sent => u8], 1);
    assert!(object.responds_to(sel!(asked)) && object.responds_to(sel!(asked)));
}

#[test]
fn once_a_method_is_added_every_thread_finds_it() {
    #[objc_class]
    #[derive(Default)]
    struct Growing;

    let selectors: Vec<Sel> = (0..500).map(|n| Sel::new(&format!("grown{n}"))).collect();
    let (object, added) = (Id::<Growing>::default(), AtomicUsize::new(0));
    together(|number| {
        for (n, &sel) in selectors.iter().enumerate() {
            if number == 0 {
                Growing::class().add_method(sel, Imp::forward()).unwrap();
                added.store(n + 1, SeqCst);
            }
            while added.load(SeqCst) <= n && !object.responds_to(sel) {
                thread::yield_now();
            }
            assert!(object.responds_to(sel));
        }
    });
}

#[test]
fn an_upgrade_that_races_the_last_release_gets_a_live_object_or_none() {
    #[objc_class]
    struct Fleeting {
        is_dying: AtomicBool,
        _field: Tracked,
    }

    #[objc_class]
    impl Fleeting {
        #[dealloc]
        fn die(&self) {
            assert!(!self.is_dying.swap(true, SeqCst));
        }
    }

    const OBJECTS: usize = 5000;
    let drops = Drops::default();
    let new = || Fleeting { base: Object::new(), is_dying: false.into(), _field: drops.track() };
    let objects: Vec<_> = (0..OBJECTS).map(|_| Id::new(new())).collect();
    let weak: Vec<_> = objects.iter().map(Id::downgrade).collect();
    let objects = std::sync::Mutex::new(objects.into_iter());
    together(|number| {
        for weak in &weak {
            if number == 0 {
                drop(objects.lock().unwrap().next());
            }
            // Stay on one object for a while, so as to be there when it goes.
            for object in (0..20).map_while(|_| weak.clone().upgrade()) {
                assert!(!object.is_dying.load(SeqCst));
            }
        }
    });
    assert_eq!(drops.count(), OBJECTS);
    assert!(weak.iter().all(|weak| weak.upgrade().is_none()));
}
