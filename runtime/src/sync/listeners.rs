//! A list of callbacks that any thread can change or call.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::fast::FixedState;

use super::{Mutex, Token, lock};
use crate::raw::{HazardCell, Protected, Retired};
use crate::types::sort;

/// Callers iterate over a snapshot, so a callback may add or remove listeners. A change only
/// throws the snapshot away, so that many changes in a row do not each copy the list.
pub(crate) struct Listeners<T: ?Sized> {
    by_id: Mutex<HashMap<ListenerId, Arc<T>, FixedState>>,
    /// Replaced only under the lock of `by_id`.
    snapshot: HazardCell<Vec<Arc<T>>>,
}

/// Names a listener in any list. A later listener has a greater id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ListenerId(u64);

/// Orders listeners by age. One that a plugin installs again counts as old as the one it replaces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seniority {
    #[cfg(feature = "plugins")]
    pub since: ListenerId,
    pub id: ListenerId,
}

pub(crate) type Snapshot<'a, T> = Protected<'a, Vec<Arc<T>>>;

impl ListenerId {
    pub const LAST: Self = Self(u64::MAX);

    pub fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Seniority {
    pub fn of(id: ListenerId) -> Self {
        Self {
            #[cfg(feature = "plugins")]
            since: id,
            id,
        }
    }
}

impl<T: ?Sized + Send + Sync + 'static> Default for Listeners<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized + Send + Sync + 'static> Listeners<T> {
    pub const fn new() -> Self {
        let by_id = HashMap::with_hasher(FixedState::with_seed(0));
        Self { by_id: Mutex::new(by_id), snapshot: HazardCell::new() }
    }

    /// Adds `listener` until the token drops.
    pub fn add(&'static self, listener: Arc<T>) -> Token {
        let id = ListenerId::next();
        self.insert(id, listener, &mut Retired::default());
        Token::new(move || drop(self.remove(id, &mut Retired::default())))
    }

    /// The old snapshot goes to `retired`, which the caller must not drop under a lock.
    pub fn insert(&self, id: ListenerId, listener: Arc<T>, retired: &mut Retired) {
        let mut by_id = lock(&self.by_id);
        self.snapshot.replace(None, retired);
        by_id.insert(id, listener);
    }

    /// The old snapshot goes to `retired`, as in [`Self::insert`].
    pub fn remove(&self, id: ListenerId, retired: &mut Retired) -> Option<Arc<T>> {
        let mut by_id = lock(&self.by_id);
        let listener = by_id.remove(&id)?;
        self.snapshot.replace(None, retired);
        let room = 2 * by_id.len();
        if by_id.capacity() > 2 * room {
            by_id.shrink_to(room);
        }
        Some(listener)
    }

    /// The listeners, oldest first.
    #[inline]
    pub fn snapshot(&self) -> Snapshot<'_, T> {
        self.snapshot_by(|_| ())
    }

    /// The listeners by `key`, and then oldest first. A list must always be asked for one order.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn snapshot_by<K: Ord>(&self, key: fn(&T) -> K) -> Snapshot<'_, T> {
        loop {
            match self.snapshot.load() {
                Some(snapshot) => return snapshot,
                None => self.take_snapshot(key),
            }
        }
    }

    #[cold]
    fn take_snapshot<K: Ord>(&self, key: fn(&T) -> K) {
        let by_id = lock(&self.by_id);
        if self.snapshot.load().is_none() {
            let mut sorted: Vec<_> = by_id.iter().collect();
            sort::by_key(&mut sorted, |&(id, listener)| (key(listener), id));
            let listeners = sorted.into_iter().map(|(_, listener)| listener.clone()).collect();
            self.snapshot.replace(Some(Arc::new(listeners)), &mut Retired::default());
        }
    }
}
