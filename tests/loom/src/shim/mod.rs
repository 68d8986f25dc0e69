//! What the runtime's files import, made over loom.
//!
//! The runtime builds atomics and locks in `const fn`s and statics, where loom's cannot be made. So
//! these are only names, and each run of a model binds them, on first use, to loom objects that it
//! made before it started any thread.

mod atomic;
mod mutex;
pub mod stand_ins;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Takes the place of the runtime's `sync` module.
pub mod sync {
    pub(crate) use super::mutex::{Mutex, lock};
    pub(crate) use crate::runtime::atomic::{AtomicRef, FilledRef};
    pub(crate) use crate::runtime::table::{AtomicKey, TableKey};

    pub mod atomic {
        pub use std::sync::atomic::Ordering;

        use crate::shim::atomic::Atomic;

        pub type AtomicBool = Atomic<bool>;
        pub type AtomicPtr<T> = Atomic<*mut T>;
        pub type AtomicU8 = Atomic<u8>;
        pub type AtomicU64 = Atomic<u64>;
        pub type AtomicUsize = Atomic<usize>;
    }

    /// Few enough that a short line of classes wraps around.
    pub const ANCESTOR_SLOTS: usize = 2;

    /// One slot to read through, and the spare.
    pub const HAZARD_SLOTS: usize = 2;

    /// What the runtime's pair of fences promises.
    pub mod fence {
        use loom::sync::atomic::{Ordering, fence};

        use crate::weakening::in_effect;

        pub fn prepare() {}

        #[track_caller]
        pub fn light() {
            if in_effect(Ordering::SeqCst) == Ordering::SeqCst {
                fence(Ordering::SeqCst);
            }
        }

        #[track_caller]
        pub fn heavy() -> bool {
            light();
            true
        }
    }

    /// Loom's macro takes no `const` block.
    macro_rules! per_loom_thread {
        (static $name:ident: $ty:ty = const { $value:expr };) => {
            loom::thread_local!(static $name: $ty = $value);
        };
    }
    pub(crate) use per_loom_thread as thread_local;

    /// The runtime's way to wait and wake, without its search for a circle of waiters.
    pub mod claims {
        use loom::sync::{Condvar, Mutex};

        loom::lazy_static! {
            static ref WAITERS: (Mutex<()>, Condvar) = (Mutex::new(()), Condvar::new());
        }

        pub fn hold(_claim: usize) {}

        pub fn release(_claim: usize, is_awaited: bool) {
            if is_awaited {
                let _waiters = WAITERS.0.lock().unwrap();
                WAITERS.1.notify_all();
            }
        }

        pub fn wait(_claim: usize, is_held: &dyn Fn() -> bool) -> Result<(), &'static str> {
            let mut waiters = WAITERS.0.lock().unwrap();
            while is_held() {
                waiters = WAITERS.1.wait(waiters).unwrap();
            }
            Ok(())
        }
    }

    pub struct Defer<F: FnMut()>(pub F);

    impl<F: FnMut()> Drop for Defer<F> {
        fn drop(&mut self) {
            (self.0)();
        }
    }

    pub fn leak<T>(value: T) -> &'static T {
        Box::leak(Box::new(value))
    }

    pub fn outlive<R>(result: R, _held: impl Sized) -> R {
        result
    }

    pub fn back_off(_attempt: u64) {
        loom::thread::yield_now();
    }

    pub fn unlikely() {}
}

/// Runs `model` with the stale reads that the orderings allow, under every schedule that has up to
/// three preemptions, or `LOOM_MAX_PREEMPTIONS`.
pub fn check(model: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.max_branches = 5_000;
    builder.preemption_bound.get_or_insert(3);
    builder.check(move || {
        atomic::CELLS.set(Pool::of(24));
        mutex::LOCKS.set(Pool::of(4));
        model();
    });
}

/// Like [`check`], for a model that reads a hazard pointer. Their registry is a static, so no two
/// such models can run at once.
pub fn check_alone(model: fn()) {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    check(model);
}

/// An identity that is given on first use, and survives a move.
struct Name(AtomicUsize);

impl Name {
    const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    fn get(&self) -> usize {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        if self.0.load(Ordering::Relaxed) == 0 {
            let fresh = NEXT.fetch_add(1, Ordering::Relaxed);
            let _ = self.0.compare_exchange(0, fresh, Ordering::Relaxed, Ordering::Relaxed);
        }
        self.0.load(Ordering::Relaxed)
    }
}

/// The loom objects of one run. All of a model's threads share one real thread.
#[derive(Default)]
struct Pool<T> {
    spare: Vec<Rc<T>>,
    bound: HashMap<usize, Rc<T>>,
}

type LocalPool<T> = std::thread::LocalKey<RefCell<Pool<T>>>;

impl<T: Default> Pool<T> {
    fn of(size: usize) -> Self {
        Self { spare: (0..size).map(|_| Rc::default()).collect(), bound: HashMap::new() }
    }

    fn find(pool: &'static LocalPool<T>, name: &Name) -> Rc<T> {
        pool.with_borrow_mut(|Self { spare, bound }| {
            let take = || spare.pop().expect("the pool is large enough");
            bound.entry(name.get()).or_insert_with(take).clone()
        })
    }
}
