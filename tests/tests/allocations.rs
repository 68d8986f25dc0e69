//! Warm sends neither allocate nor take the runtime's lock.
//!
//! This is a binary of its own because it replaces the allocator, and because a message log in any
//! other test would take every send off its fast path.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::Duration;

use objrt::prelude::*;
use objrt_tests::vehicles::{Car, Vehicle};

/// Counts each thread's allocations, and can interrupt them.
struct Watcher;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static INTERRUPTION: Cell<Option<fn()>> = const { Cell::new(None) };
}

// SAFETY: `System` does the work. No interruption unwinds, short of a test failing.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        if let Some(interrupt) = INTERRUPTION.take() {
            interrupt();
            INTERRUPTION.set(Some(interrupt));
        }
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watcher = Watcher;

/// The number of allocations that `body` makes, once it has run before.
fn allocations_when_warm<R>(body: impl Fn() -> R) -> usize {
    body();
    let before = ALLOCATIONS.get();
    body();
    ALLOCATIONS.get() - before
}

#[objc_class]
#[derive(Default)]
struct Till;

#[objc_class]
impl Till {
    fn add(&self, a: u64, b: &str) -> u64 {
        a + b.len() as u64
    }
    fn weigh(&self, vehicle: &Vehicle) -> u32 {
        vehicle.wheels()
    }
    fn float() -> u64 {
        100
    }
    fn resolved(&self) -> u64;

    #[resolve_instance_method]
    fn resolve(cls: Class, sel: Sel) -> bool {
        let captured = 7;
        sel == sel!(resolved) && cls.add_method(sel, imp!(|_: &Till| -> u64 { captured })).is_ok()
    }
}

#[objc_class]
#[derive(Default)]
struct Redirect {
    till: Id<Till>,
}

#[objc_class]
impl Redirect {
    #[forwarding_target_for_selector]
    fn target(&self, _: Sel) -> Option<Id<Object>> {
        Some(self.till.clone().upcast())
    }
}

#[objc_class]
#[derive(Default)]
struct Rewriter {
    next: Id<Redirect>,
}

#[objc_class]
impl Rewriter {
    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
        inv.set_arg(0, inv.arg::<u64>(0)? * 10)?;
        inv.invoke_with_target(&self.next)
    }
}

#[objc_class(extends = Rewriter)]
#[derive(Default)]
struct SignedRewriter;

#[objc_class]
impl SignedRewriter {
    #[method_signature_for_selector]
    fn signature(&self, sel: Sel) -> Option<Signature> {
        Some(Till::class().instance_method(sel)?.signature())
    }
}

static TILL: LazyLock<Id<Till>> = LazyLock::new(Id::default);
static CAR: LazyLock<Id<Car>> = LazyLock::new(Id::default);
static REDIRECT: LazyLock<Id<Redirect>> = LazyLock::new(Id::default);
static REWRITER: LazyLock<Id<Rewriter>> = LazyLock::new(Id::default);

fn hooked(hook: fn(&Till) -> Result<Token, ClassError>) -> Id<Till> {
    let till = Id::<Till>::default();
    hook(&till).unwrap().keep();
    till
}

static HOOKED: LazyLock<Id<Till>> = LazyLock::new(|| {
    hooked(|till| {
        Hook::new(method!(Till::add), |_, args, next| next.call(args) + 1).on(till).install()
    })
});

static WATCHED: LazyLock<Id<Till>> = LazyLock::new(|| {
    hooked(|till| {
        Hook::selector(Till::class(), sel!(add:b:), Invocation::proceed).on(till).install()
    })
});

const SENDS: &[(&str, fn())] = &[
    ("a typed call", || assert_eq!(TILL.add(1, "b"), 2)),
    ("a typed call to a class", || assert_eq!(Till::float(), 100)),
    ("an override that calls super", || assert_eq!(Vehicle::wheels(&CAR), 4)),
    ("msg_send!", || assert_eq!(msg_send![*TILL, add: 1_u64, b: "b" => u64], 2)),
    ("try_msg_send!", || assert_eq!(try_msg_send![Till::class(), float => u64].unwrap(), 100)),
    ("a discarded result", || msg_send![*TILL, add: 1_u64, b: "b"]),
    ("a widened argument", || assert_eq!(msg_send![*TILL, weigh: &*CAR => u32], 4)),
    ("a send to None", || assert_eq!(msg_send![None::<Class>, float => u64], 0)),
    ("a resolved closure", || assert_eq!(TILL.resolved(), 7)),
    ("asking about a miss", || assert!(!TILL.responds_to(sel!(fly)))),
    ("a forwarding target", || assert_eq!(msg_send![*REDIRECT, add: 1_u64, b: "b" => u64], 2)),
    ("an invocation", || assert_eq!(msg_send![*REWRITER, add: 1_u64, b: "b" => u64], 11)),
    ("a discarded invocation", || msg_send![*REWRITER, add: 1_u64, b: "b"]),
    ("a typed hook", || assert_eq!(HOOKED.add(1, "b"), 3)),
    ("a hook over an invocation", || assert_eq!(WATCHED.add(1, "b"), 2)),
];

/// Has the resolvers add their methods, which would otherwise empty another test's warm caches.
fn resolve_all() {
    static RESOLVED: std::sync::Once = std::sync::Once::new();
    RESOLVED.call_once(|| SENDS.iter().for_each(|(_, send)| send()));
}

#[test]
fn warm_sends_do_not_allocate() {
    resolve_all();
    for (name, send) in SENDS {
        assert_eq!(allocations_when_warm(send), 0, "{name}");
    }
}

#[test]
fn a_signature_hook_does_not_allocate() {
    let signed = Id::<SignedRewriter>::default();
    assert_eq!(allocations_when_warm(|| msg_send![signed, add: 1_u64, b: "b" => u64]), 0);
}

#[test]
fn an_object_is_one_allocation_and_its_references_are_none() {
    assert_eq!(allocations_when_warm(Id::<Till>::default), 1);
    assert_eq!(allocations_when_warm(|| Id::downgrade(&TILL.clone()).upgrade()), 0);
}

/// Building and changing a class allocate while they hold the runtime's lock, which is not
/// re-entrant. So if a send took that lock, making one from inside the allocator would deadlock.
#[test]
fn warm_sends_do_not_take_the_lock() {
    fn send_all() {
        SENDS.iter().for_each(|(_, send)| send());
    }
    resolve_all();
    let (finish, finished) = mpsc::channel();
    thread::spawn(move || {
        send_all();
        let (builder, sel) = (ClassBuilder::new("Interrupted", Object::class()), sel!(added));
        let before = ALLOCATIONS.get();
        INTERRUPTION.set(Some(send_all));
        builder.register().unwrap().add_method(sel, Imp::forward()).unwrap();
        INTERRUPTION.set(None);
        finish.send(ALLOCATIONS.get() - before).unwrap();
    });
    let interruptions = finished.recv_timeout(Duration::from_secs(120)).expect("no deadlock");
    assert!(interruptions > 0);
}
