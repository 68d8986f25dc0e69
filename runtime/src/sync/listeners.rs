//! A list of callbacks that any thread can change or call.

use std::collections::BTreeMap;
use std::sync::Arc;

use arc_swap::{ArcSwapOption, Guard};

use super::{Mutex, Token, lock};

/// Callers iterate over a snapshot, so a callback may add or remove listeners. A change only
/// throws the snapshot away, so that many changes in a row do not each copy the list.
pub(crate) struct Listeners<T: ?Sized> {
    registry: Mutex<Registry<T>>,
    /// Stored to only under the registry's lock.
    snapshot: ArcSwapOption<Vec<Arc<T>>>,
}

struct Registry<T: ?Sized> {
    by_id: BTreeMap<ListenerId, Arc<T>>,
    next_id: ListenerId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ListenerId(u64);

/// The listeners, oldest first.
pub(crate) struct Snapshot<T: ?Sized>(Guard<Option<Arc<Vec<Arc<T>>>>>);

impl<T: ?Sized + Send + Sync> Listeners<T> {
    pub const fn new() -> Self {
        let registry = Registry { by_id: BTreeMap::new(), next_id: ListenerId(0) };
        Self { registry: Mutex::new(registry), snapshot: ArcSwapOption::const_empty() }
    }

    /// Adds `listener` until the token drops.
    pub fn add(&'static self, listener: Arc<T>) -> Token {
        let id = self.insert(listener);
        Token::new(move || drop(self.remove(id)))
    }

    pub fn insert(&self, listener: Arc<T>) -> ListenerId {
        self.edit(|registry| {
            let id = registry.next_id;
            registry.next_id.0 += 1;
            registry.by_id.insert(id, listener);
            id
        })
    }

    pub fn remove(&self, id: ListenerId) -> Option<Arc<T>> {
        self.edit(|registry| registry.by_id.remove(&id))
    }

    #[inline]
    pub fn snapshot(&self) -> Snapshot<T> {
        let snapshot = self.snapshot.load();
        if snapshot.is_some() { Snapshot(snapshot) } else { self.take_snapshot() }
    }

    #[cold]
    fn take_snapshot(&self) -> Snapshot<T> {
        let registry = lock(&self.registry);
        if self.snapshot.load().is_none() {
            self.snapshot.store(Some(Arc::new(registry.by_id.values().cloned().collect())));
        }
        Snapshot(self.snapshot.load())
    }

    /// No listener is dropped under the lock: the snapshot has only those that the registry had,
    /// and `edit` returns any that it removes.
    fn edit<R>(&self, edit: impl FnOnce(&mut Registry<T>) -> R) -> R {
        let mut registry = lock(&self.registry);
        if self.snapshot.load().is_some() {
            self.snapshot.store(None);
        }
        edit(&mut registry)
    }
}

impl<T: ?Sized> std::ops::Deref for Snapshot<T> {
    type Target = [Arc<T>];

    fn deref(&self) -> &[Arc<T>] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}
