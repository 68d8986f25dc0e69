//! What a thread is in the middle of: the scopes that it has entered, the resolvers that it is in.
//!
//! The entries are values, and never point into a caller's frame. Stackful coroutines share a
//! thread, end their work in any order, and free their stacks when they please.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::thread::LocalKey;

use smallvec::SmallVec;

use super::Defer;

/// The value of a thread-local. It has no destructor, so it keeps working while a thread exits,
/// and it owns no memory while it is empty.
pub(crate) struct ThreadStack<T>(RefCell<ManuallyDrop<Entries<T>>>);

type Entries<T> = SmallVec<[T; 8]>;

impl<T> ThreadStack<T> {
    pub const fn new() -> Self {
        Self(RefCell::new(ManuallyDrop::new(SmallVec::new_const())))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    #[inline]
    fn push(&self, entry: T) {
        self.0.borrow_mut().push(entry);
    }

    /// Takes out the newest entry that `is_match` accepts.
    #[inline]
    fn remove(&self, is_match: impl Fn(&T) -> bool) -> Option<T> {
        let mut entries = self.0.borrow_mut();
        match !entries.spilled() && is_match(entries.last()?) {
            true => entries.pop(),
            false => Self::search_and_remove(&mut entries, is_match),
        }
    }

    #[cold]
    fn search_and_remove(entries: &mut Entries<T>, is_match: impl Fn(&T) -> bool) -> Option<T> {
        let entry = entries.remove(entries.iter().rposition(is_match)?);
        if entries.is_empty() {
            entries.shrink_to_fit();
        }
        Some(entry)
    }

    /// Lends the entries, oldest first. `access` must run no user code, which could come back here.
    #[inline]
    pub fn with_entries<R>(&self, access: impl FnOnce(&mut [T]) -> R) -> R {
        access(&mut self.0.borrow_mut())
    }
}

/// The uses of a [`ThreadStack`] whose entries are plain values.
pub(crate) trait Entering<T> {
    /// Runs `body` with `entry` on the stack.
    fn enter<R>(&'static self, entry: T, body: impl FnOnce() -> R) -> R;

    fn contains(&'static self, entry: &T) -> bool;
}

impl<T: Clone + PartialEq> Entering<T> for LocalKey<ThreadStack<T>> {
    #[inline]
    fn enter<R>(&'static self, entry: T, body: impl FnOnce() -> R) -> R {
        self.with(|stack| stack.push(entry.clone()));
        let _leave = Defer(|| drop(self.with(|stack| stack.remove(|other| *other == entry))));
        body()
    }

    #[inline]
    fn contains(&'static self, entry: &T) -> bool {
        self.with(|stack| stack.with_entries(|entries| entries.contains(entry)))
    }
}

/// The uses of a [`ThreadStack`] whose entries are values that change, each under an address.
pub(crate) trait Keyed<V> {
    fn push(&'static self, key: usize, value: V);

    /// Takes out the newest value under `key`.
    fn remove(&'static self, key: usize) -> Option<V>;

    /// Lends the newest value under `key`. `access` must run no user code.
    fn with_value<R>(&'static self, key: usize, access: impl FnOnce(&mut V) -> R) -> Option<R>;
}

impl<V> Keyed<V> for LocalKey<ThreadStack<(usize, V)>> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&'static self, key: usize, value: V) {
        with(self, |stack| stack.push((key, value)));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn remove(&'static self, key: usize) -> Option<V> {
        with(self, |stack| Some(stack.remove(|entry| entry.0 == key)?.1))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with_value<R>(&'static self, key: usize, access: impl FnOnce(&mut V) -> R) -> Option<R> {
        with(self, |stack| {
            stack.with_entries(|all| Some(access(&mut all.iter_mut().rfind(|own| own.0 == key)?.1)))
        })
    }
}

/// `LocalKey::with`, which the standard library does not mark for inlining, as it does `try_with`.
#[inline(always)]
fn with<T, R>(key: &'static LocalKey<T>, access: impl FnOnce(&T) -> R) -> R {
    key.try_with(access).expect("a thread-local with no destructor is always there")
}
