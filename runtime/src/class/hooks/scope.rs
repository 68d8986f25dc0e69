//! Limiting hooks to one stretch of one thread, or to one future.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use smallvec::SmallVec;

use super::interceptor::Interceptor;
use super::place::Place;
use crate::class::state::{self, State};
use crate::raw::Retired;
use crate::sync::{Entering, ListenerId, Listeners, ThreadStack};
use crate::types::sort;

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
#[derive(Clone, Default)]
pub struct Scope(pub(super) Arc<Listeners<Interceptor>>);

thread_local! {
    static ENTERED: ThreadStack<Scope> = const { ThreadStack::new() };
}

impl Scope {
    /// A scope that no hook is in yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs `body` inside the scope. Threads that it spawns are outside, unless they enter too.
    pub fn run<R>(&self, body: impl FnOnce() -> R) -> R {
        ENTERED.enter(self.clone(), body)
    }

    /// Makes each poll of `future` run inside the scope, on whichever thread it happens. So does its
    /// drop, where a cancelled future cleans up.
    pub fn wrap<F: Future>(&self, future: F) -> impl Future<Output = F::Output> + use<F> {
        Wrapped { scope: self.clone(), future: Some(Box::pin(future)) }
    }

    /// Whether the current thread is inside the scope.
    pub fn is_active(&self) -> bool {
        ENTERED.contains(self)
    }

    #[inline]
    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn add_hook(&self, state: &mut State, place: &Place, hook: Arc<Interceptor>) {
        self.0.insert(hook.about.id, hook, &mut state.retired);
        state.count_scoped_hook(place, 1);
    }

    /// Does nothing if the hook has gone already, by running once.
    pub(crate) fn remove_hook(&self, place: &Place, id: ListenerId) {
        let mut retired = Retired::default();
        if let Some(hook) = self.0.remove(id, &mut retired) {
            hook.mark_removed();
            state::lock().count_scoped_hook(place, -1);
        }
    }
}

struct Wrapped<F> {
    scope: Scope,
    future: Option<Pin<Box<F>>>,
}

impl<F: Future> Future for Wrapped<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        let Self { scope, future } = self.get_mut();
        let future = future.as_mut().expect("only `drop` takes the future");
        scope.run(|| future.as_mut().poll(context))
    }
}

impl<F> Drop for Wrapped<F> {
    fn drop(&mut self) {
        self.scope.run(|| self.future = None);
    }
}

#[inline]
pub(super) fn is_any_active() -> bool {
    !ENTERED.with(ThreadStack::is_empty)
}

/// The scopes that this thread is in, each once.
pub(super) fn active() -> SmallVec<[Scope; 8]> {
    let mut scopes: SmallVec<[Scope; 8]> =
        ENTERED.with(|entered| entered.with_entries(|scopes| scopes.iter().cloned().collect()));
    sort::by_key(&mut scopes, Scope::address);
    scopes.dedup();
    scopes
}

impl PartialEq for Scope {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Scope {}

impl Hash for Scope {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

impl fmt::Debug for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scope({:#x})", self.address())
    }
}

// No panic leaves a scope's hooks half changed.
impl UnwindSafe for Scope {}
impl RefUnwindSafe for Scope {}
