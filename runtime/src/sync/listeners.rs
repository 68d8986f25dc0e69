//! A process-wide list of callbacks.

use std::sync::Arc;

use arc_swap::{ArcSwapOption, Guard};

use super::Token;

/// Callers iterate over a snapshot, so a callback may add or remove listeners.
pub(crate) struct Listeners<T: ?Sized>(ArcSwapOption<Vec<Arc<T>>>);

pub(crate) struct Snapshot<T: ?Sized>(Guard<Option<Arc<Vec<Arc<T>>>>>);

impl<T: ?Sized + Send + Sync> Listeners<T> {
    pub const fn new() -> Self {
        Self(ArcSwapOption::const_empty())
    }

    pub fn add(&'static self, listener: Arc<T>) -> Token {
        self.edit(|list| list.push(listener.clone()));
        Token::new(move || self.edit(|list| list.retain(|other| !Arc::ptr_eq(other, &listener))))
    }

    pub fn snapshot(&self) -> Snapshot<T> {
        Snapshot(self.0.load())
    }

    fn edit(&self, edit: impl Fn(&mut Vec<Arc<T>>)) {
        self.0.rcu(|list| {
            let mut list = list.as_deref().cloned().unwrap_or_default();
            edit(&mut list);
            Some(Arc::new(list))
        });
    }
}

impl<T: ?Sized> std::ops::Deref for Snapshot<T> {
    type Target = [Arc<T>];

    fn deref(&self) -> &[Arc<T>] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}
