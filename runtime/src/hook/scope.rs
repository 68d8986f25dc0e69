//! Limiting hooks to one stretch of one thread, or to one future.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::sync::{Entering, ThreadStack};

/// A context that hooks can be confined to with [`Hook::within`](crate::Hook::within), so that
/// parallel tests can stub the same method. Clones are the same scope, and scopes nest.
///
/// ```
/// use objrt::prelude::*;
///
/// let scope = Scope::new();
/// let _stub = Hook::instead(method!(Object::description), |_, ()| "stub".to_owned())
///     .within(&scope)
///     .install()?;
/// let object = Id::new(Object::new());
/// assert_eq!(scope.run(|| object.description()), "stub");
/// assert_ne!(object.description(), "stub");
/// # Ok::<(), ClassError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scope(u64);

thread_local! {
    static ENTERED: ThreadStack<u64> = const { ThreadStack::new() };
}

impl Scope {
    /// A scope that no hook is in yet.
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    /// Runs `body` inside the scope. Threads that it spawns are outside, unless they enter too.
    pub fn run<R>(&self, body: impl FnOnce() -> R) -> R {
        ENTERED.enter(self.0, body)
    }

    /// Makes each poll of `future` run inside the scope, on whichever thread it happens.
    pub fn wrap<F: Future>(&self, future: F) -> impl Future<Output = F::Output> + use<F> {
        let scope = self.clone();
        async move {
            let mut future = pin!(future);
            poll_fn(|context| scope.run(|| future.as_mut().poll(context))).await
        }
    }

    /// Whether the current thread is inside the scope.
    pub fn is_active(&self) -> bool {
        ENTERED.contains(&self.0)
    }
}

impl Default for Scope {
    fn default() -> Self {
        Self::new()
    }
}
