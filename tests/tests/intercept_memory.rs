//! Interception leaves memory flat, and its hot paths allocate nothing.
//!
//! A leak of even one byte a round fails these, so a few thousand rounds stand for a million.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Mutex;

use objrt::prelude::*;

const ROUNDS: usize = 3000;

thread_local! {
    /// The bytes that this thread has allocated and not freed, and its number of allocations.
    static USAGE: Cell<(isize, usize)> = const { Cell::new((0, 0)) };
}

struct Counting;

// SAFETY: it only counts what the system allocator does.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (bytes, count) = USAGE.get();
        USAGE.set((bytes + layout.size() as isize, count + 1));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        let (bytes, count) = USAGE.get();
        USAGE.set((bytes - layout.size() as isize, count));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Tests run one at a time, or one thread could free what another has counted.
fn alone() -> impl Sized {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock()
}

/// What the rounds add to [`USAGE`], once the caches are warm.
fn usage(round: impl Fn()) -> (isize, usize) {
    (0..10).for_each(|_| round());
    let before = USAGE.get();
    (0..ROUNDS).for_each(|_| round());
    let after = USAGE.get();
    (after.0 - before.0, after.1 - before.1)
}

#[track_caller]
fn assert_flat(round: impl Fn()) {
    assert_eq!(usage(round).0, 0, "bytes were left behind");
}

#[objc_protocol]
trait Sink {
    fn take(&self, number: u64) -> u64;
}

#[objc_class]
#[derive(Default)]
struct Meter {
    #[property]
    level: Prop<u64>,
}

#[objc_class]
impl Sink for Meter {
    fn take(&self, number: u64) -> u64 {
        number
    }
}

fn adding_one() -> Hook {
    Hook::new(method!(Meter::take), |_, args, next| next.call(args) + 1)
}

#[test]
fn installing_and_removing_hooks_leaves_memory_flat() {
    let _alone = alone();
    let meter = Id::new(Meter::default());
    assert_flat(|| {
        let scope = Scope::new();
        let pointcut = Hook::matching(Pointcut::tree(Meter::class()), Invocation::proceed);
        let hooks = [adding_one(), adding_one().on(&meter), adding_one().within(&scope), pointcut];
        let _tokens = hooks.map(|hook| hook.install().unwrap());
        adding_one().once().install().unwrap().keep();
        assert_eq!(scope.run(|| meter.take(0)), 4);
    });
}

#[test]
fn short_lived_hooked_and_observed_objects_leave_memory_flat() {
    let _alone = alone();
    assert_flat(|| {
        let meter = Id::new(Meter::default());
        adding_one().on(&meter).install().unwrap().keep();
        let _outlives = property!(Meter::level).observe(&meter, |_, _, _| {});
        meter.set_level(meter.take(0));
        drop(meter);
    });
}

#[test]
fn observers_guards_and_multicast_targets_that_come_and_go_leave_memory_flat() {
    let _alone = alone();
    let (meter, all) = (Id::new(Meter::default()), Id::new(MulticastProxy::new()));
    assert_flat(|| {
        let _observer = property!(Meter::level).observe(&meter, |_, _, _| {});
        let _guard = CrashGuard::new().with_defaults().on_report(|_| {}).install();
        meter.set_level(msg_send![meter, unknown => u64]);
        all.add_target(&Id::new(Object::new()));
    });
}

#[test]
fn mocks_leave_memory_flat() {
    let _alone = alone();
    assert_flat(|| {
        let sink = Mock::<dyn Sink>::new();
        sink.expect(method!(<dyn Sink>::take)).returns(7);
        assert_eq!(sink.take(0), 7);
    });
}

#[test]
fn hooked_observed_guarded_and_proxied_calls_allocate_nothing() {
    let _alone = alone();
    let meter = Id::new(Meter::default());
    let proxy = Id::new(WeakProxy::new(&meter));
    let _tokens = [
        adding_one().on(&meter).install().unwrap(),
        Hook::selector(Meter::class(), sel!(take:), Invocation::proceed).install().unwrap(),
        property!(Meter::level).observe(&meter, |_, _, _| {}),
        CrashGuard::new().with_defaults().on_report(|_| {}).install(),
    ];
    let (_, allocations) = usage(|| {
        meter.set_level(meter.take(msg_send![meter, unknown: "text" => u64]));
        assert_eq!(msg_send![proxy, take: 1_u64 => u64], 2);
    });
    assert_eq!(allocations, 0);
}
